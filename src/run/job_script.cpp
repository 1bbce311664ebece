#include "run/job_script.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <sstream>

#include "input/duration.hpp"
#include "input/hints.hpp"
#include "input/settings.hpp"
#include "job_templates.hpp"
#include "lattice/input_error.hpp"
#include "run/placement.hpp"

namespace leapfield {
namespace {

namespace fs = std::filesystem;
using Values = std::map<std::string, std::string>;

constexpr double kDefaultSeconds = 12 * 3600;

bool is_plain(unsigned char letter) {
  return std::isalnum(letter) != 0 || std::string_view("_-.,/@+:").find(letter) != std::string_view::npos;
}

/// Directives have no quoting that all schedulers share.
std::string directive_word(const char* option, const std::string& text) {
  if (std::ranges::all_of(text, is_plain)) return text;
  throw InputError(fmt::format("{} {}: use only letters, digits and _-.,/@+:", option, excerpt(text)));
}

/// In one pass, so that a value is never taken for a placeholder. A directive with an empty value is dropped.
std::string fill(const std::string& pattern, const Values& values) {
  std::string text;
  std::istringstream lines(pattern);
  for (std::string line; std::getline(lines, line);) {
    std::erase(line, '\r');
    bool is_dropped = false;
    for (std::size_t at = line.find("{{"); at != std::string::npos; at = line.find("{{", at)) {
      const std::size_t end = line.find("}}", at);
      const auto found =
          end == std::string::npos ? values.end() : values.find(line.substr(at + 2, end - at - 2));
      if (found == values.end())
        throw InputError("the job template has an unknown placeholder in: " + excerpt(line));
      is_dropped = is_dropped || (found->second.empty() && line.starts_with('#'));
      line.replace(at, end + 2 - at, found->second);
      at += found->second.size();
    }
    if (!is_dropped) text += line + '\n';
  }
  return text;
}

std::string template_for(const JobRequest& request) {
  if (!request.template_file.empty()) return read_text(request.template_file);
  if (const char* folder = std::getenv("LEAPFIELD_TEMPLATES"))
    return read_text(fs::path(folder) / (request.scheduler + ".template"));
  return request.scheduler == "slurm" ? kSlurmTemplate : kPbsTemplate;
}

void add_times(Values& values, const JobRequest& request, std::optional<double> walltime) {
  const std::optional<double> asked =
      request.time.empty() ? walltime.value_or(kDefaultSeconds) : parse_duration(request.time);
  if (!asked || *asked < 1 || walltime.value_or(1) < 1) {
    throw InputError(
        R"(--time and run.walltime must be a second or more, with a unit, such as "90m" or "1-12:00:00".)");
  }
  const auto limit = static_cast<Index>(std::ceil(*asked));
  // The scheduler's clock starts before the script does, and the script must still queue the next job.
  const Index margin = std::min<Index>(limit / 10, 120);
  values["time"] = fmt::format("{:02}:{:02}:{:02}", limit / 3600, limit / 60 % 60, limit % 60);
  values["seconds"] = std::to_string(std::min(limit - margin, static_cast<Index>(walltime.value_or(*asked))));
  // Slurm's warning may come a minute early, which is at once for a shorter job.
  values["warning_seconds"] = limit < 120 ? "" : std::to_string(margin);
}

void add_resources(Values& values, const JobRequest& request) {
  const Index ranks = request.total_ranks();
  if (request.nodes < 1 || ranks % request.nodes != 0)
    throw InputError("--ranks counts all ranks, and must be a multiple of --nodes.");
  if (request.threads < 1 || request.threads > 4096) throw InputError("--threads must be from 1 to 4096.");
  values["nodes"] = std::to_string(request.nodes);
  values["ranks"] = std::to_string(ranks);
  values["threads"] = std::to_string(request.threads);
  values["ranks_per_node"] = std::to_string(ranks / request.nodes);
  values["cores_per_node"] = std::to_string(ranks / request.nodes * request.threads);
  values["partition"] = directive_word("--partition", request.partition);
  values["account"] = directive_word("--account", request.account);
  values["setup"] = fmt::format("{}", fmt::join(request.setup, "\n"));
  values["launcher"] = request.launcher;
  if (!request.launcher.empty() || ranks == 1) return;
  // Two mpiruns that start at once on a node, as those of an array do, can fail over a shared session folder.
  std::string& launcher = values["launcher"] = fmt::format(
      R"(OMPI_MCA_orte_top_session_dir="${{TMPDIR:-/tmp}}/ompi.$HOSTNAME.$UID.$$" mpirun -n {})", ranks);
  // Left to itself, mpirun binds all the threads of a rank to one core.
  if (request.threads > 1)
    launcher += fmt::format(" --map-by ppr:{}:node:PE={}", ranks / request.nodes, request.threads);
}

std::string input_lines(const fs::path& input) {
  if (!fs::is_regular_file(input))
    throw InputError(input.string() + ": `submit` needs the input as a regular file.");
  std::string words;
  std::istringstream lines(read_text(input));
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    words += "\\\n  " + shell_word(line) + ' ';
  }
  return words;
}

}  // namespace

int JobRequest::total_ranks() const { return checked_ranks(ranks.value_or(nodes)); }

std::string shell_word(const std::string& text) {
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const unsigned char letter : text) {
    if (letter == '\'') {
      word += R"('\'')";
    } else {
      word += std::iscntrl(letter) != 0 ? fmt::format("'$'\\x{:02x}''", letter) : std::string(1, letter);
    }
  }
  return word + '\'';
}

Job make_job(const JobRequest& request, const Study& study, const fs::path& input,
             const std::vector<std::string>& overrides) {
  if (request.jobs < 1) throw InputError("--jobs must be 1 or more.");
  const fs::path output = fs::absolute(study.output);
  Job job{.script = output / "job" / (request.scheduler + ".sh"),
          .parts = std::min(request.jobs, std::ssize(study.points))};
  std::string name = input.stem().string();
  std::erase_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-' && letter != '_'; });
  std::string arguments = "--output " + shell_word(output.string());
  for (const std::string& assignment : overrides) arguments += " --set " + shell_word(assignment);
  Values values{{"name", "leapfield-" + name.substr(0, 40)},
                {"array", job.parts > 1 ? fmt::format("1-{}", job.parts) : ""},
                {"parts", std::to_string(job.parts)},
                {"program", shell_word(fs::read_symlink("/proc/self/exe").string())},
                {"working_directory", shell_word(fs::current_path().string())},
                {"job_folder", shell_word(job.script.parent_path().string())},
                {"script", shell_word(job.script.string())},
                {"input_lines", input_lines(input)},
                {"arguments", arguments}};
  add_times(values, request, study.points.front().run.walltime);
  add_resources(values, request);
  place_points(study, request.total_ranks());  // The ranks must fit the lattice.
  std::string body = fill(kBodyTemplate, values);
  body.pop_back();
  values["body"] = body;
  job.text = fill(template_for(request), values);
  return job;
}

}  // namespace leapfield
