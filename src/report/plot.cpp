// Figures as gnuplot scripts that hold their own data.
#include "report/plot.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <memory>
#include <system_error>

namespace leapfield {
namespace {

/// The colours are Okabe and Ito's, which stay apart for colour-blind readers.
constexpr std::string_view kStyle = R"(set encoding utf8
set linetype 1 lc rgb "#0072B2" lw 1.5 pt 7 ps 0.45
set linetype 2 lc rgb "#D55E00" lw 1.5 pt 5 ps 0.45
set linetype 3 lc rgb "#009E73" lw 1.5 pt 9 ps 0.55
set linetype 4 lc rgb "#CC79A7" lw 1.5 pt 13 ps 0.55
set linetype 5 lc rgb "#E69F00" lw 1.5 pt 11 ps 0.55
set linetype 6 lc rgb "#56B4E9" lw 1.5 pt 6 ps 0.45
set linetype cycle 6
set border 3 lc rgb "#555555"
set tics nomirror out scale 0.5
set grid lt 1 lw 0.5 lc rgb "#e4e4e4"
set key above horizontal samplen 1.5
set errorbars 0.4
set pointintervalbox 0
set style fill transparent solid 0.25 noborder
)";

using TemporaryFile = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

TemporaryFile temporary_file(std::string_view content = "") {
  TemporaryFile file(std::tmpfile());
  if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) < content.size() ||
      std::fflush(file.get()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write a temporary file for gnuplot");
  }
  std::fseek(file.get(), 0, SEEK_SET);
  return file;
}

std::string content_of(const TemporaryFile& file) {
  std::fseek(file.get(), 0, SEEK_END);
  std::string text(std::ftell(file.get()), '\0');
  std::fseek(file.get(), 0, SEEK_SET);
  text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  return text;
}

std::string run_gnuplot(const std::string& script) {
  const std::array<TemporaryFile, 3> streams{temporary_file(script), temporary_file(), temporary_file()};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, fileno(streams[i].get()), i);
  std::string program = "gnuplot";
  std::string ignore_preferences = "--default-settings";
  const std::array<char*, 3> arguments{program.data(), ignore_preferences.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(
        error, std::generic_category(),
        "the report is drawn by gnuplot (Debian's package gnuplot-nox), which cannot be started");
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0)
    throw std::runtime_error("gnuplot failed: " + content_of(streams[2]));
  return content_of(streams[1]);
}

}  // namespace

Plot::Plot(std::string name, std::string caption, std::string_view x_label, std::string_view y_label)
    : name_(std::move(name)),
      caption_(std::move(caption)),
      settings_(fmt::format("set xlabel '{}'\nset ylabel '{}'\n", x_label, y_label)) {}

void Plot::command(std::string_view line) { settings_ += fmt::format("{}\n", line); }

void Plot::add(const std::vector<std::vector<double>>& columns, std::string_view style,
               std::string_view label) {
  std::string rows;
  for (std::size_t row = 0; row < columns[0].size(); ++row) {
    if (!std::isfinite(columns[0][row] + columns[1][row])) continue;
    for (const std::vector<double>& column : columns)
      rows += fmt::format("{:.9g} ", std::isfinite(column[row]) ? column[row] : 0);
    rows.back() = '\n';
  }
  if (rows.empty()) return;
  data_ += fmt::format("$data{} << END\n{}END\n", curves_.size(), rows);
  curves_.push_back(fmt::format("$data{} {} title '{}'", curves_.size(), style, label));
}

void Plot::mark_x(double x, std::string_view label) {
  command(fmt::format(
      "set arrow from first {0}, graph 0 to first {0}, graph 1 nohead front dt 2 lc rgb '#555555'\n"
      "set label '{1}' at first {0}, graph 0.02 rotate left front offset -0.9, 0 tc rgb '#555555'",
      x, label));
}

std::string Plot::script() const {
  return fmt::format(
      "# gnuplot {0}.gp > {0}.svg\nreset\n"
      "set terminal svg size 560,360 dynamic name '{0}' font 'sans-serif,12' background 'white'\n"
      "{1}{2}{3}plot {4}\nunset output\n",
      name_, kStyle, settings_, data_, fmt::join(curves_, ", \\\n     "));
}

std::vector<std::string> draw(std::span<const Plot* const> plots) {
  std::string scripts;
  for (const Plot* plot : plots) scripts += plot->script();
  const std::string output = run_gnuplot(scripts);

  std::vector<std::string> documents;
  for (std::size_t begin = output.find("<svg"); begin != std::string::npos;
       begin = output.find("<svg", begin + 1)) {
    constexpr std::string_view kEnd = "</svg>";
    documents.push_back(output.substr(begin, output.find(kEnd, begin) + kEnd.size() - begin));
  }
  if (documents.size() != plots.size())
    throw std::runtime_error("gnuplot did not draw every figure; it must be version 5.2 or later");
  return documents;
}

}  // namespace leapfield
