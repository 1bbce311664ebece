#include "input/value.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>

namespace leapfield {
namespace {

std::string quoted(const std::string& text) {
  std::string result = "\"";
  for (const unsigned char letter : text) {
    if (letter == '"' || letter == '\\') result += '\\';
    result += std::iscntrl(letter) != 0 ? fmt::format("\\u{:04X}", letter) : std::string(1, letter);
  }
  return result + '"';
}

}  // namespace

std::optional<std::string> Value::word() const {
  if (text() == nullptr) return {};
  return lower_case(*text());
}

std::optional<double> Value::real() const {
  if (const auto* whole = std::get_if<Index>(&content)) return static_cast<double>(*whole);
  const auto* number = std::get_if<double>(&content);
  if (number == nullptr || !std::isfinite(*number)) return {};
  return *number + 0.0;  // Turns -0 into 0, so that equal inputs are equal as text.
}

std::optional<Index> Value::integer() const {
  if (const auto* whole = std::get_if<Index>(&content)) return *whole;
  const std::optional<double> number = real();
  if (!number || std::abs(*number) > 0x1p53 || *number != std::floor(*number)) return {};
  return static_cast<Index>(*number);
}

std::string to_toml(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value.content)) return *flag ? "true" : "false";
  if (const auto* whole = std::get_if<Index>(&value.content)) return std::to_string(*whole);
  if (const auto* number = std::get_if<double>(&value.content)) return fmt::format("{}", *number);
  if (value.text() != nullptr) return quoted(*value.text());
  std::string entries;
  for (const Value& entry : *value.list()) entries += (entries.empty() ? "" : ", ") + to_toml(entry);
  return '[' + entries + ']';
}

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

}  // namespace leapfield
