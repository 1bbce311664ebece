// From TOML text to a flat list of keys and values.
#pragma once

#include <filesystem>
#include <map>

#include "input/value.hpp"

namespace leapfield {

inline constexpr Index kMaxInputBytes = 100'000;

struct Setting {
  Value value;
  std::string where;      ///< "file:line", or "--set"
  bool is_range = false;  ///< whether `value` lists the points of a {from, to, ...} table
};

/// By dotted key, in lower case.
using Settings = std::map<std::string, Setting>;

/// These throw InputError. `name` stands for the text in messages.
Settings parse_settings(const std::string& text, const std::string& name);
Settings read_settings(const std::filesystem::path& file);
/// A file of at most kMaxInputBytes.
std::string read_text(const std::filesystem::path& file);
/// Applies KEY=VALUE.
void override_setting(Settings& settings, const std::string& assignment);

/// A TOML value. Anything else is taken as a string.
Value parse_value(const std::string& text);

}  // namespace leapfield
