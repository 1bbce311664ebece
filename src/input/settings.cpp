#include "input/settings.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "input/hints.hpp"
#include "input/ranges.hpp"
#include "lattice/input_error.hpp"

namespace leapfield {
namespace {

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t\r");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

std::string line_of(const std::string& text, std::size_t number) {
  std::istringstream lines(text);
  std::string line;
  for (std::size_t i = 0; i < number && std::getline(lines, line);) ++i;
  return line;
}

/// [0,5, 1,25] is valid TOML, but its spacing says that two numbers were meant.
bool has_decimal_commas(const toml::array& list) {
  if (list.size() < 3 || !list.is_homogeneous(toml::node_type::integer)) return false;
  std::string commas;
  for (std::size_t i = 1; i < list.size(); ++i) {
    const toml::source_position end = list[i - 1].source().end;
    const toml::source_position next = list[i].source().begin;
    commas += next.line == end.line && next.column == end.column + 1 ? ',' : ' ';
  }
  return commas.find(',') != std::string::npos && commas.find(' ') != std::string::npos &&
         commas.find(",,") == std::string::npos;
}

Value convert(const toml::node& node, const std::string& key) {
  if (const auto* flag = node.as_boolean()) return {flag->get()};
  if (const auto* whole = node.as_integer()) return {Index{whole->get()}};
  if (const auto* number = node.as_floating_point()) return {number->get()};
  if (const auto* text = node.as_string()) return {text->get()};
  // A duration without its quotes.
  if (const auto* time = node.as_time()) {
    const toml::time& clock = time->get();
    return {
        fmt::format("{}:{:02}:{:09.6f}", clock.hour, clock.minute, clock.second + 1e-9 * clock.nanosecond)};
  }
  const toml::array* list = node.as_array();
  if (list == nullptr) throw InputError("a date or a table makes no sense here. Put text in quotes.");
  if (key.starts_with("action.") && has_decimal_commas(*list)) {
    throw InputError(
        "this list seems to have decimal commas. Write 0.5 for 0,5, or space its commas evenly.");
  }
  Value::List entries;
  for (const toml::node& entry : *list) entries.push_back(convert(entry, key));
  return {entries};
}

Setting make_setting(const toml::node& node, const std::string& key, const std::string& where) {
  try {
    if (!node.is_table()) return {convert(node, key), where};
    std::map<std::string, Value> range;
    for (const auto& [name, entry] : *node.as_table()) {
      range.emplace(lower_case(std::string(name.str())), convert(entry, key));
    }
    return {{expand_range(range)}, where, true};
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}: {}", where, key, error.what()));
  }
}

/// toml++ recurses once for each part of a dotted key, without a limit of its own.
toml::table parse_toml(const std::string& text, const std::string& name) {
  constexpr Index kMostDots = 5000;
  Index dots = 0;
  for (const char letter : text) {
    dots = letter == '\n' ? 0 : dots + (letter == '.' ? 1 : 0);
    if (dots > kMostDots)
      throw InputError(fmt::format("{}: a line has more than {} dots. Break it.", name, kMostDots));
  }
  return toml::parse(text);
}

std::optional<toml::table> parse_assignment(const std::string& text) {
  try {
    toml::table table = parse_toml("value = " + text, "the command line");
    if (table.size() == 1 && !table["value"].is_date() && !table["value"].is_date_time()) return table;
    return {};
  } catch (const toml::parse_error&) {
    return {};
  }
}

}  // namespace

Settings parse_settings(const std::string& text, const std::string& name) {
  toml::table document;
  try {
    document = parse_toml(text, name);
  } catch (const toml::parse_error& error) {
    const std::size_t number = error.source().begin.line;
    const std::string line = trimmed(line_of(text, number));
    if (error.description().find("utf-8") != std::string_view::npos) {
      throw InputError(name + ": this is not UTF-8 text. An input is a TOML file, saved as UTF-8.");
    }
    throw InputError(fmt::format("{}:{}: not valid TOML ({}), in: {}{}", name, number, error.description(),
                                 excerpt(line), syntax_hint(line)));
  }
  Settings settings;
  const auto add = [&](const std::string& spelling, const toml::node& node) {
    const std::string key = lower_case(spelling);
    const std::string where = fmt::format("{}:{}", name, node.source().begin.line);
    if (!settings.emplace(key, make_setting(node, key, where)).second) {
      throw InputError(fmt::format("{}: {} is also given at {}. Keep one.", where, key, settings[key].where));
    }
  };
  for (const auto& [section, node] : document) {
    if (!node.is_table()) {
      add(std::string(section.str()), node);
      continue;
    }
    for (const auto& [key, entry] : *node.as_table())
      add(fmt::format("{}.{}", section.str(), key.str()), entry);
  }
  return settings;
}

std::string read_text(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text(kMaxInputBytes + 1, '\0');
  if (stream) stream.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!stream && !stream.eof()) {
    throw InputError(fmt::format("{}: cannot read this file: {}", file.string(), std::strerror(errno)));
  }
  if (stream.gcount() > kMaxInputBytes) {
    throw InputError(fmt::format("{}: an input is a text of at most {} bytes, and this file is longer.",
                                 file.string(), kMaxInputBytes));
  }
  text.resize(stream.gcount());
  return text;
}

Settings read_settings(const std::filesystem::path& file) {
  return parse_settings(read_text(file), file.string());
}

void override_setting(Settings& settings, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || std::ssize(assignment) > kMaxInputBytes) {
    throw InputError(
        fmt::format("--set {}: write KEY=VALUE, as in --set hmc.steps=20.", excerpt(assignment)));
  }
  const std::string key = lower_case(trimmed(assignment.substr(0, equals)));
  const std::string text = trimmed(assignment.substr(equals + 1));
  const std::optional<toml::table> table = parse_assignment(text);
  if (!table && (text.starts_with('"') || text.starts_with('\''))) {
    throw InputError(
        fmt::format("--set: {}: {} is not a valid string of UTF-8 text.", excerpt(key), excerpt(text)));
  }
  settings[key] = table ? make_setting(*table->get("value"), key, "--set") : Setting{{text}, "--set"};
}

Value parse_value(const std::string& text) {
  const std::optional<toml::table> table = parse_assignment(text);
  return table ? convert(*table->get("value"), "") : Value{text};
}

}  // namespace leapfield
