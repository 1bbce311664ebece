// Numbers with errors, as physicists write them.
#include "statistics/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace leapfield {
namespace {

/// The power of ten of the first digit, once the number is rounded to two.
int leading_place(double number) {
  const std::string text = fmt::format("{:.1e}", number);
  return std::stoi(text.substr(text.find('e') + 1));
}

/// `last_place` is the power of ten of the last digit shown.
std::string in_fixed_notation(double value, double error, int last_place) {
  const double unit = std::pow(10.0, last_place);
  const double rounded = std::round(value / unit) * unit + 0.0;  // Adding zero turns −0 into 0.
  const double digits = std::clamp(std::round(error / unit), 10.0, 99.0);
  if (last_place >= 0) return fmt::format("{:.0f}({:.0f})", rounded, digits * unit);
  if (last_place == -1) return fmt::format("{:.1f}({:.1f})", rounded, digits * unit);
  return fmt::format("{:.{}f}({:.0f})", rounded, -last_place, digits);
}

}  // namespace

std::string format_with_error(double value, double error) {
  if (!std::isfinite(value)) return "-";
  if (!std::isfinite(error)) return fmt::format("{:.5g}(?)", value);
  if (error <= 1e-15 * std::abs(value) || error < 1e-300) return fmt::format("{:.15g}(0)", value);

  const int last_place = leading_place(error) - 1;
  const int exponent = leading_place(std::max(std::abs(value), error));
  if (exponent >= -4 && exponent < 7) return in_fixed_notation(value, error, last_place);
  const double scale = std::pow(10.0, exponent);
  return fmt::format("{}e{:+03d}", in_fixed_notation(value / scale, error / scale, last_place - exponent),
                     exponent);
}

}  // namespace leapfield
