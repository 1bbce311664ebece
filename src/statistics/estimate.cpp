// The mean of an autocorrelated series, with an error that can be trusted or a flag that says why not.
#include "statistics/estimate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "statistics/gamma_method.hpp"

namespace leapfield {
namespace {

/// With fewer independent samples τ_int comes out too small too often.
constexpr double kEnoughSamples = 50;
/// A stretch of a random walk, whose mean has no error at all, passes for up to about this many.
constexpr double kFewestSamples = 8;
/// Standard errors between the start of a series and its second half. Skewed observables reach 4 by chance.
constexpr double kDriftLimit = 5;
constexpr double kLeastReplicaQ = 1e-3;

using Stretches = std::vector<Stretch>;

double count_of(const Stretches& stretches) {
  double count = 0;
  for (const Stretch& stretch : stretches) count += stretch.samples.size();
  return count;
}

/// Centres all stretches on their common mean, and returns it.
double centre_together(Stretches& stretches) {
  const double count = count_of(stretches);
  double mean = 0;
  for (const Stretch& stretch : stretches) {
    if (!stretch.samples.empty()) mean += mean_of(stretch.samples) * (stretch.samples.size() / count);
  }
  for (Stretch& stretch : stretches) stretch.centre = mean;
  return mean;
}

/// Geweke's test, at every scale. The noise is taken from the second half alone, since a drift would
/// hide itself by inflating it.
void check_drift(const Stretches& chains, Estimate& estimate) {
  Stretches late = chains;
  for (Stretch& stretch : late) stretch.samples = stretch.samples.subspan(stretch.samples.size() / 2);
  const double late_mean = centre_together(late);
  const Autocorrelation noise = gamma_method(late);
  if (count_of(late) < 2 * noise.tau_int * kFewestSamples || !(noise.variance > 0)) return;

  for (std::size_t fraction = 2;; fraction *= 4) {
    Stretches early = chains;
    for (Stretch& stretch : early) stretch.samples = stretch.samples.first(stretch.samples.size() / fraction);
    if (count_of(early) < kFewestSamples) return;
    // A mean scatters no more than one sample. That of a short piece has not yet gained from an alternation.
    const double slowness = std::max(2 * (noise.tau_int + 2 * noise.tau_int_error), 1.0);
    const double variance = noise.variance * (std::min(slowness / count_of(early), 1.0 / chains.size()) +
                                              slowness / count_of(late));
    // A very short piece must also move the whole mean by half its error, or a rare value would pass for
    // drift.
    const double limit = std::max(kDriftLimit, std::sqrt(fraction) / 2);
    if (std::abs(centre_together(early) - late_mean) > limit * std::sqrt(variance)) {
      estimate.flag = Flag::drifting;
      estimate.error = std::hypot(estimate.error, estimate.value - late_mean);
      return;
    }
  }
}

/// Each replica is centred on its own mean here, since a disagreement would pass for a long correlation.
void check_replicas(Stretches chains, Estimate& estimate) {
  double scatter = 0;
  for (Stretch& chain : chains) {
    chain.centre = mean_of(chain.samples);
    scatter += chain.samples.size() * std::pow(chain.centre - estimate.value, 2);
  }
  const std::size_t freedom = chains.size() - 1;
  estimate.replica_q = chi2_tail(scatter / gamma_method(chains, chains.size()).long_run_variance(), freedom);
  if (estimate.replica_q < kLeastReplicaQ) {
    estimate.flag = Flag::inconsistent;
    estimate.error = std::max(estimate.error, std::sqrt(scatter / (freedom * count_of(chains))));
  }
}

}  // namespace

std::string_view flag_name(Flag flag) {
  constexpr std::array<std::string_view, 5> kNames{"", "short", "drifting", "inconsistent", "constant"};
  return kNames[static_cast<std::size_t>(flag)];
}

double mean_of(std::span<const double> samples) {
  const auto sum = [](const auto& self, std::span<const double> part) -> double {
    if (part.size() <= 256) return std::reduce(part.begin(), part.end());
    return self(self, part.first(part.size() / 2)) + self(self, part.subspan(part.size() / 2));
  };
  return samples.empty() ? kUnknown : sum(sum, samples) / samples.size();
}

double chi2_tail(double chi2, std::size_t degrees_of_freedom) {
  if (std::isinf(chi2)) return 0;
  if (chi2 <= 0) return 1;
  // Q(a + 1, x) = Q(a, x) + x^a exp(−x) / Γ(a + 1), upwards from a = 0 or 1/2.
  const double x = chi2 / 2;
  double tail = degrees_of_freedom % 2 == 0 ? 0 : std::erfc(std::sqrt(x));
  for (std::size_t twice = degrees_of_freedom % 2; twice < degrees_of_freedom; twice += 2) {
    tail += std::exp(twice / 2.0 * std::log(x) - x - std::lgamma(twice / 2.0 + 1));
  }
  return tail;
}

Estimate estimate_mean(std::span<const double> samples, std::span<const std::size_t> replicas) {
  Estimate estimate{.value = mean_of(samples)};
  if (samples.size() < 2) estimate.flag = Flag::short_series;
  if (samples.size() < 2 || !std::isfinite(estimate.value)) return estimate;
  if (std::ranges::adjacent_find(samples, std::not_equal_to()) == samples.end()) {
    return {.value = samples.front(), .flag = Flag::constant};
  }

  Stretches chains;
  std::size_t first = 0;
  for (const std::size_t length : replicas) {
    if (length > 0) chains.push_back({samples.subspan(first, length), estimate.value});
    first += length;
  }
  if (replicas.empty()) chains.push_back({samples, estimate.value});

  Autocorrelation correlation = gamma_method(chains);
  estimate.error = std::sqrt(correlation.long_run_variance() / samples.size());
  estimate.tau_int = correlation.tau_int;
  estimate.tau_int_error = correlation.tau_int_error;
  estimate.effective_samples = samples.size() / (2 * correlation.tau_int);
  estimate.window = correlation.window;
  estimate.rho = std::move(correlation.rho);

  // A faint tail adds little to τ_int, but needs as long a series as a strong one. A window spans about
  // five decay times.
  const double count = samples.size();
  const double independent = std::min({estimate.effective_samples, count, 2.5 * count / estimate.window});
  if (independent < kEnoughSamples || !correlation.window_closed) {
    estimate.flag = Flag::short_series;
    estimate.error *= std::sqrt(1 + estimate.tau_int_error / estimate.tau_int);
  }
  check_drift(chains, estimate);
  if (chains.size() > 1) check_replicas(chains, estimate);
  // Replicas that each stand for one sample still give an error by their number.
  if (independent < kFewestSamples && chains.size() < kFewestSamples) estimate.error = kUnknown;
  return estimate;
}

}  // namespace leapfield
