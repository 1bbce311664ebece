#include "input/ranges.hpp"

#include <fmt/format.h>

#include <cmath>

#include "input/codec.hpp"
#include "lattice/input_error.hpp"

namespace leapfield {
namespace {

constexpr const char* kRangeForm =
    "a range is {from = 0.1, to = 0.2, step = 0.05} or {from = 0.1, to = 0.2, count = 3}.";

std::vector<double> numbers_in(const Value& end) {
  std::vector<double> numbers;
  for (const Value& entry : end.list() != nullptr ? *end.list() : Value::List{end}) {
    if (!entry.real()) throw InputError(kRangeForm);
    numbers.push_back(*entry.real());
  }
  return numbers;
}

Index count_points(const std::map<std::string, Value>& range, double span) {
  double count = 0;
  if (range.contains("count")) {
    count = static_cast<double>(range.at("count").integer().value_or(0));
    if (count < (span > 0 ? 2 : 1)) throw InputError("count must be a whole number, and take in both ends.");
  } else {
    const double step = range.contains("step") ? std::abs(range.at("step").real().value_or(0)) : 0;
    if (step == 0) throw InputError(kRangeForm);
    count = std::round(span / step) + 1;
    if (std::abs(span / step + 1 - count) > 1e-6 || (count == 1 && span > 0)) {
      throw InputError("the steps do not end at `to`. Change one of the two, or give a count.");
    }
  }
  if (!(count <= kMaxScanPoints))
    throw InputError(fmt::format("a scan has at most {} points.", kMaxScanPoints));
  return static_cast<Index>(count);
}

/// Rounded to 13 digits of the larger end, so that a point is the number that one would have typed.
double between(double from, double to, double fraction) {
  if (fraction == 0 || from == to) return from;
  if (fraction == 1) return to;
  const auto exponent = static_cast<int>(std::floor(std::log10(std::max(std::abs(from), std::abs(to)))));
  const std::string digits =
      fmt::format("{:.{}f}", std::lerp(from, to, fraction), std::max(0, 12 - exponent));
  return std::strtod(digits.c_str(), nullptr);
}

}  // namespace

Value::List expand_range(const std::map<std::string, Value>& range) {
  if (range.size() != 3 || !range.contains("from") || !range.contains("to")) throw InputError(kRangeForm);
  const std::vector<double> from = numbers_in(range.at("from"));
  const std::vector<double> to = numbers_in(range.at("to"));
  if (from.size() != to.size() || from.empty() || std::ssize(from) > kMaxListLength) {
    throw InputError(fmt::format("`from` and `to` must have one length, of at most {}.", kMaxListLength));
  }
  double span = 0;
  for (std::size_t i = 0; i < from.size(); ++i) span = std::max(span, std::abs(to[i] - from[i]));
  const Index count = count_points(range, span);
  Value::List points;
  for (Index point = 0; point < count; ++point) {
    const double fraction = point == 0 ? 0 : static_cast<double>(point) / static_cast<double>(count - 1);
    Value::List entries;
    for (std::size_t i = 0; i < from.size(); ++i) entries.push_back({between(from[i], to[i], fraction)});
    points.push_back(range.at("from").list() != nullptr ? Value{entries} : entries.front());
  }
  return points;
}

}  // namespace leapfield
