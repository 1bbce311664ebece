// How a command declares itself and its options.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "lattice/communicator.hpp"

namespace leapfield {

/// An option whose placeholder begins with one of these takes a path, as every positional argument does.
inline constexpr std::array kPathPlaceholders{"DIR", "FILE", "INPUT", "PATH"};
inline constexpr const char* kSettingPlaceholder = "KEY=VALUE";

struct Option {
  /// "--name" is an option, and a flag if its target is a bool. "NAME" is a positional argument, and
  /// required.
  std::string name;
  /// Keeps its value unless the option is given. A vector takes an option each time it is given, or all the
  /// positional arguments. Numbers are read as in an input.
  std::variant<bool*, std::string*, std::vector<std::string>*, Index*, std::optional<Index>*, double*,
               std::optional<double>*>
      target;
  std::string help;
  std::string placeholder;           ///< what the help calls its value, such as "FILE"
  std::vector<std::string> choices;  ///< if any, the only values allowed, in any letter case
  bool is_required = false;

  bool is_positional() const { return !name.starts_with('-'); }
  bool is_flag() const { return std::holds_alternative<bool*>(target); }
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  /// Runs on every rank, and keeps the options' targets alive. It reports a failure by throwing, on any
  /// ranks.
  std::function<void(const Communicator& world)> execute;
};

inline Option json_option(bool& target) { return {"--json", &target, "Print one JSON object"}; }

inline Option set_option(std::vector<std::string>& target) {
  return {"--set", &target, "Override a key of the input; may be repeated", kSettingPlaceholder};
}

}  // namespace leapfield
