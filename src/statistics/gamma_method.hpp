// Wolff's Γ method (hep-lat/0306017): the autocorrelation function, summed over a window chosen from itself.
#pragma once

#include "statistics/autocovariance.hpp"

namespace leapfield {

struct Autocorrelation {
  std::vector<double> rho;  ///< Γ(t)/Γ(0), to beyond the window
  double variance = 0;      ///< of one sample
  double tau_int = 0.5;     ///< in samples
  double tau_int_error = 0;
  std::size_t window = 0;
  bool window_closed = true;  ///< false if the series ended before the correlation did

  /// n times the variance of the mean of n samples.
  double long_run_variance() const { return 2 * tau_int * variance; }
};

/// The window is Wolff's, with S = 2, but for two cases in which his closes too soon. Where lags alternate
/// it is decided on sums of adjacent lags, and it is widened over a slow tail that stands out of the noise.
/// `centres` counts the means that were estimated from these samples; their bias is taken out.
Autocorrelation gamma_method(std::span<const Stretch> stretches, std::size_t centres = 1);

}  // namespace leapfield
