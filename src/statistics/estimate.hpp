// The mean of an autocorrelated series, with an error that can be trusted or a flag that says why not.
#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

namespace leapfield {

/// Stands for what could not be determined.
inline constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

/// In order of gravity. An error that is flagged has been widened, or is unknown.
enum class Flag {
  none,
  short_series,  ///< fewer than 50 independent samples; with fewer than 8 the error is unknown
  drifting,      ///< the start of the series does not agree with its second half
  inconsistent,  ///< the replicas do not agree with each other
  constant,      ///< the series never moved
};

/// "short", "drifting", "inconsistent", "constant", or empty.
std::string_view flag_name(Flag flag);

struct Estimate {
  double value = kUnknown;
  double error = kUnknown;
  double tau_int = kUnknown;  ///< 1/2 for uncorrelated samples
  double tau_int_error = kUnknown;
  double effective_samples = kUnknown;  ///< n / (2 τ_int)
  double replica_q = kUnknown;          ///< the chance that replicas of one ensemble differ this much
  Flag flag = Flag::none;
  std::size_t window = 0;   ///< lags summed for τ_int
  std::vector<double> rho;  ///< the autocorrelation function, to beyond the window
};

/// `replicas` are the lengths of the independent chains that follow each other in `samples`; left out,
/// there is one. Uses FFTW's planner, so call it from one thread at a time.
Estimate estimate_mean(std::span<const double> samples, std::span<const std::size_t> replicas = {});

/// The mean alone, summed in pairs so that rounding does not grow with the length.
double mean_of(std::span<const double> samples);

/// The chance that χ² exceeds this value.
double chi2_tail(double chi2, std::size_t degrees_of_freedom);

}  // namespace leapfield
