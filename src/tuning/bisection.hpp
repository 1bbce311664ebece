// Bisection over positive numbers of unknown scale.
#pragma once

#include <cmath>

namespace leapfield {

/// The largest x in [low, high] at which `holds`, which is true up to some point and false beyond.
template <class Holds>
double largest_where(double low, double high, const Holds& holds) {
  if (holds(high)) return high;
  while (high > low * (1 + 1e-6)) {
    const double middle = std::sqrt(low * high);
    (holds(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace leapfield
