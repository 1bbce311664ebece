// Wolff's Γ method (hep-lat/0306017): the autocorrelation function, summed over a window chosen from itself.
#include "statistics/gamma_method.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace leapfield {
namespace {

/// Wolff's S: the decay time assumed, in units of the one that τ_int suggests.
constexpr double kDecayFactor = 2;
/// What survives an alternation is a faint slow mode, whose decay time is several times the τ_int it adds.
constexpr double kAlternatingDecayFactor = 4;
/// Standard errors by which an alternation or a tail must stand out.
constexpr double kSignificant = 3;
/// A tail is looked for up to this multiple of the window.
constexpr std::size_t kTailReach = 16;
/// Few lags are computed at first, since most windows are short.
constexpr std::size_t kFirstLags = 256;

/// Partial sums of ρ, from `samples` samples.
class PartialSums {
 public:
  PartialSums(std::span<const double> rho, double samples) : rho_(rho), samples_(samples), sums_{0.5} {
    for (const double value : rho.subspan(1)) sums_.push_back(sums_.back() + value);
    const double noise = kSignificant / std::sqrt(samples);
    alternates_ = rho.size() > 2 && (rho[1] < -noise || rho[2] - rho[1] > noise * std::sqrt(2.0));
  }

  std::size_t last_lag() const { return sums_.size() - 1; }

  /// τ_int over a window. Anticorrelation is believed only where it is significant.
  double tau(std::size_t window) const {
    return alternates_ ? std::max(smoothed(window), unit() / 4) : std::max(sums_[window], 0.5);
  }

  /// Whether the part of τ_int beyond the window has fallen below the noise inside it.
  bool closes_at(std::size_t window) const {
    const double scaled = tau(window) / unit();
    if (scaled <= 0.5) return true;
    const double factor = alternates_ ? kAlternatingDecayFactor : kDecayFactor;
    const double decay = factor / std::log((2 * scaled + 1) / (2 * scaled - 1));
    return std::exp(-(window / decay)) < decay / std::sqrt(window * samples_);
  }

  /// What the lags between two windows add, in standard errors were there no correlation between them.
  double gain(std::size_t from, std::size_t to) const {
    const double noise = 2 * std::max(tau(from), unit() / 2) * std::sqrt((to - from) / samples_);
    return (smoothed(to) - smoothed(from)) / noise;
  }

 private:
  /// The mean of two adjacent partial sums, in which alternating lags cancel.
  double smoothed(std::size_t window) const { return sums_[window] - rho_[window] / 2; }
  /// The variance of the series on which the window is decided: the means of adjacent samples if they
  /// alternate, and otherwise the samples.
  double unit() const { return alternates_ ? std::max((1 + rho_[1]) / 2, 1 / samples_) : 1; }

  std::span<const double> rho_;
  double samples_;
  std::vector<double> sums_;
  bool alternates_;
};

/// Empty if more lags are needed. `longest` is the widest window that the series allows.
std::optional<std::size_t> choose_window(const PartialSums& sums, std::size_t longest) {
  std::size_t window = 1;
  for (; !sums.closes_at(window); ++window) {
    if (window == sums.last_lag()) return std::nullopt;
  }

  const std::size_t reach = std::min(kTailReach * window, longest / 2);
  if (reach > sums.last_lag()) return std::nullopt;
  std::size_t tail = 2 * window;
  while (tail <= reach && sums.gain(window, tail) < kSignificant) tail *= 2;
  if (tail > reach) return window;

  // The tail is followed until a further half of its length adds nothing significant, and that half is kept.
  for (bool growing = true; growing;) {
    const std::size_t wider = tail + (tail + 1) / 2;
    if (wider > sums.last_lag()) return std::nullopt;
    growing = sums.gain(tail, wider) > 0.5;
    tail = wider;
  }
  return tail;
}

}  // namespace

Autocorrelation gamma_method(std::span<const Stretch> stretches, std::size_t centres) {
  double samples = 0;
  std::size_t longest = 1;
  for (const Stretch& stretch : stretches) {
    samples += stretch.samples.size();
    longest = std::max(longest, stretch.samples.size() / 2);
  }

  Autocorrelation result;
  for (std::size_t lags = kFirstLags;; lags *= 16) {
    result.rho = autocovariance(stretches, std::min(lags, longest + 1));
    const double variance = result.rho[0];
    if (!(variance > 0)) return {.variance = variance};
    for (double& value : result.rho) value /= variance;

    const PartialSums sums(result.rho, samples);
    const std::optional<std::size_t> window = choose_window(sums, longest);
    if (!window && sums.last_lag() < longest) continue;

    result.window_closed = window.has_value();
    result.window = window.value_or(longest);
    const double tau = sums.tau(result.window);
    const double bias = centres / samples;
    result.variance = variance * (1 + bias);
    result.tau_int = tau * (1 + (2 * result.window + 1) * bias) / (1 + bias);
    result.tau_int_error = 2 * tau * std::sqrt(std::abs(result.window + 0.5 - tau) / samples);
    result.rho.resize(std::min(result.rho.size(), 2 * result.window + 8));
    return result;
  }
}

}  // namespace leapfield
