// The autocovariance of a series, by FFT.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace leapfield {

/// Consecutive samples of one chain, and the value about which they fluctuate.
struct Stretch {
  std::span<const double> samples;
  double centre = 0;
};

/// Γ(t) for t < `lags`: the mean of δ(s) δ(s + t) over all such pairs inside a stretch, and 0 where there
/// are none. Takes time n log(lags), and memory for a few times `lags` numbers.
std::vector<double> autocovariance(std::span<const Stretch> stretches, std::size_t lags);

}  // namespace leapfield
