#include "input/duration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string_view>
#include <vector>

#include "input/value.hpp"

namespace leapfield {
namespace {

constexpr double kMinute = 60;
constexpr double kHour = 60 * kMinute;
constexpr double kDay = 24 * kHour;

/// A number, and what stands between it and the next.
struct Term {
  double number;
  std::string suffix;
};

std::vector<Term> split_terms(const std::string& text) {
  std::vector<Term> terms;
  for (std::size_t at = text.find_first_not_of(' '); at < text.size();) {
    Term term{};
    const auto [end, error] = std::from_chars(&text[at], text.data() + text.size(), term.number);
    if (error != std::errc() || text[at] == '-' || !std::isfinite(term.number)) return {};
    const auto after = static_cast<std::size_t>(end - text.data());
    at = text.find_first_of("0123456789", after);
    term.suffix = text.substr(after, at - after);
    std::erase(term.suffix, ' ');
    terms.push_back(term);
  }
  return terms;
}

std::optional<double> unit_named(std::string_view name) {
  static const std::vector<std::pair<double, std::vector<std::string_view>>> units{
      {1e-3, {"ms"}},
      {1, {"s", "sec", "secs", "second", "seconds"}},
      {kMinute, {"m", "min", "mins", "minute", "minutes"}},
      {kHour, {"h", "hr", "hrs", "hour", "hours"}},
      {kDay, {"d", "day", "days"}}};
  for (const auto& [seconds, names] : units) {
    if (std::ranges::find(names, name) != names.end()) return seconds;
  }
  return {};
}

/// The unit of each term, or fewer if they make no duration.
std::vector<double> units_of(const std::vector<Term>& terms) {
  std::string shape;
  for (const Term& term : terms) shape += 'n' + term.suffix;
  if (shape == "n:n") return {kMinute, 1};
  if (shape == "n:n:n") return {kHour, kMinute, 1};
  if (shape == "n-n" || shape == "n-n:n" || shape == "n-n:n:n") return {kDay, kHour, kMinute, 1};
  std::vector<double> units;
  for (const Term& term : terms) {
    const std::optional<double> unit = unit_named(term.suffix);
    if (!unit || (!units.empty() && *unit >= units.back())) return {};
    units.push_back(*unit);
  }
  return units;
}

}  // namespace

std::optional<double> parse_duration(const std::string& text) {
  const std::vector<Term> terms = split_terms(lower_case(text));
  const std::vector<double> units = units_of(terms);
  if (units.empty()) return {};
  double seconds = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) seconds += terms[i].number * units[i];
  if (seconds > 1e4 * kDay) return {};
  return seconds;
}

std::string readable_duration(double seconds) {
  if (seconds < 10) return fmt::format("{:.2g} s", seconds);
  const auto in = [&](double unit, const char* name, double smaller, const char* smaller_name) {
    const double rounded = std::round(seconds / smaller) * smaller;
    return fmt::format("{} {} {} {}", std::floor(rounded / unit), name, std::fmod(rounded, unit) / smaller,
                       smaller_name);
  };
  if (seconds < kMinute) return fmt::format("{:.0f} s", seconds);
  if (seconds < kHour) return in(kMinute, "min", 1, "s");
  return seconds < kDay ? in(kHour, "h", kMinute, "min") : in(kDay, "d", kHour, "h");
}

}  // namespace leapfield
