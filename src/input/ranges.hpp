// Ranges of values in an input.
#pragma once

#include <map>

#include "input/value.hpp"

namespace leapfield {

inline constexpr Index kMaxScanPoints = 10'000;

/// The values of {from, to, step} or {from, to, count}, both ends included. The ends are numbers, or lists
/// of one length. Throws InputError.
Value::List expand_range(const std::map<std::string, Value>& range);

}  // namespace leapfield
