// A value as an input gives it, before its key gives it a meaning.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "lattice/range.hpp"

namespace leapfield {

struct Value {
  using List = std::vector<Value>;

  std::variant<bool, Index, double, std::string, List> content;

  const List* list() const { return std::get_if<List>(&content); }
  const std::string* text() const { return std::get_if<std::string>(&content); }
  /// The text in lower case, or nothing if this is no text.
  std::optional<std::string> word() const;
  /// A finite real, or an integer.
  std::optional<double> real() const;
  /// An integer, or a real that holds one exactly.
  std::optional<Index> integer() const;
};

/// TOML that reads back as the same value.
std::string to_toml(const Value& value);

std::string lower_case(std::string text);

}  // namespace leapfield
