// The autocovariance of a series, by FFT.
#include "statistics/autocovariance.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "statistics/real_transform.hpp"

namespace leapfield {
namespace {

using Complex = std::complex<double>;

/// Planning a short transform takes longer than using it on a whole series, so plans are kept.
RealTransform& transform_of_length(std::size_t length) {
  static std::map<std::size_t, RealTransform> transforms;
  return transforms.try_emplace(length, length).first->second;
}

/// Adds the transform of Σ_s δ(s) δ(s + t). The series is cut into blocks as long as the greatest lag, each
/// padded with as many zeros: a pair then lies in one block or in two neighbours, and moving a block by
/// half the padded length multiplies mode k by (−1)^k.
void add_spectrum(const Stretch& stretch, RealTransform& transform, std::span<Complex> spectrum) {
  const std::span<double> values = transform.values();
  const std::span<const Complex> modes = transform.modes();
  const std::size_t block = values.size() / 2;
  std::vector<Complex> before(modes.size());
  for (std::size_t first = 0; first < stretch.samples.size(); first += block) {
    const std::size_t count = std::min(block, stretch.samples.size() - first);
    for (std::size_t i = 0; i < count; ++i) values[i] = stretch.samples[first + i] - stretch.centre;
    std::ranges::fill(values.subspan(count), 0.0);
    transform.forward();
    for (std::size_t k = 0; k < modes.size(); ++k) {
      const Complex both = modes[k] + before[k];
      spectrum[k] += Complex(both.real() * modes[k].real() + both.imag() * modes[k].imag(),
                             before[k].real() * modes[k].imag() - before[k].imag() * modes[k].real());
      before[k] = k % 2 == 0 ? modes[k] : -modes[k];
    }
  }
}

}  // namespace

std::vector<double> autocovariance(std::span<const Stretch> stretches, std::size_t lags) {
  RealTransform& transform = transform_of_length(2 * std::bit_ceil(lags));
  std::vector<Complex> spectrum(transform.modes().size());
  std::vector<double> pairs(lags);
  for (const Stretch& stretch : stretches) {
    add_spectrum(stretch, transform, spectrum);
    const std::size_t length = stretch.samples.size();
    for (std::size_t lag = 0; lag < std::min(lags, length); ++lag) pairs[lag] += length - lag;
  }
  std::ranges::copy(spectrum, transform.modes().begin());
  transform.backward();

  const std::span<const double> sums = transform.values();
  std::vector<double> gamma(lags);
  for (std::size_t lag = 0; lag < lags; ++lag) {
    if (pairs[lag] > 0) gamma[lag] = sums[lag] / (sums.size() * pairs[lag]);
  }
  return gamma;
}

}  // namespace leapfield
