// Numbers with errors, as physicists write them.
#pragma once

#include <string>

#include "statistics/estimate.hpp"

namespace leapfield {

/// Two digits of the error, in the value's last places: 0.4681(65), 12.3(1.4), 4680(650), 1.234(56)e-07.
/// An unknown error is "(?)", and an unknown value "-".
std::string format_with_error(double value, double error);

inline std::string to_string(const Estimate& estimate) {
  return format_with_error(estimate.value, estimate.error);
}

}  // namespace leapfield
