#include "tuning/traits.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sampler/field_algebra.hpp"
#include "sampler/start.hpp"
#include "sampler/well_shift.hpp"
#include "statistics/estimate.hpp"

namespace leapfield {

Traits guess_traits(const Action& action, int dimensions) {
  const double minimum = uniform_minimum(action);
  const double width = site_width(action, dimensions);
  const double at_minimum = at_uniform_field(action, minimum).curvature;
  const double aside = at_uniform_field(action, minimum + std::copysign(width, minimum)).curvature;
  const double curvature = std::max({at_minimum, aside, 1e-12 / (width * width)});
  return {.curvature = curvature,
          .softness = curvature,
          .amplitude_softness = curvature,
          .roughness = std::abs(aside - at_minimum),
          .ordered = std::abs(minimum) > 2 * width,
          .order = std::abs(minimum)};
}

void BinnedSeries::add(double value) {
  constexpr std::size_t kMostBins = 256;
  pending += value;
  if (++pending_count < bin_size) return;
  bins.push_back(pending / bin_size);
  pending = pending_count = 0;
  if (bins.size() < kMostBins) return;
  for (std::size_t i = 0; i < kMostBins / 2; ++i) bins[i] = (bins[2 * i] + bins[2 * i + 1]) / 2;
  bins.resize(kMostBins / 2);
  bin_size *= 2;
}

void Window::add(const Summary& summary) {
  const double square = summary.m_squared();
  count += 1;
  abs_m += std::sqrt(square);
  m2 += square;
  lowest_mode += summary.lowest_mode;
  action_series.add(summary.action);
  abs_m_series.add(std::sqrt(square));
}

void Window::probe(const Field& phi, const Action& action) {
  ChunkSums sums(phi.geometry(), 2);
  for_each_chunk(phi, [&](const Chunk& chunk) {
    alignas(kCacheLine) double values[kChunkSites];
    action.potential->curvatures(phi.sites(chunk.sites), values);
    sums.row(chunk)[0] = sum(values, chunk.sites.size());
    sums.row(chunk)[1] = dot(values, values, chunk.sites.size());
  });
  std::array totals{sums.total(0).value(), sums.total(1).value()};
  phi.geometry().communicator().sum(totals);
  probes += 1;
  curvature += totals[0] / static_cast<double>(phi.geometry().volume());
  curvature2 += totals[1] / static_cast<double>(phi.geometry().volume());
}

Traits Window::traits(const Traits& previous, const Geometry& geometry, const Action& action) const {
  constexpr double kFewestForVariance = 20;
  if (probes == 0) return previous;
  Traits traits = previous;
  const double mean = curvature / probes;
  traits.roughness = std::sqrt(std::max(curvature2 / probes - mean * mean, 0.0));
  // In equilibrium ⟨V″⟩ ≥ 1/χ > 0, but on the way there it can be anything.
  traits.curvature = mean > 0 ? mean : std::max(traits.roughness, previous.curvature / 2);
  traits.softness = traits.amplitude_softness = traits.curvature;
  if (count < kFewestForVariance) return traits;

  const auto volume = static_cast<double>(geometry.volume());
  const double components = action.components;
  const double order = abs_m / count;
  const double spread = std::max(m2 / count - order * order, 0.0);
  // About a zero mean, the spread of |m| would be order²/2N.
  traits.ordered = spread < order * order / (10 * components);
  traits.order = order;
  // A field that is all but free has its mass known better from the curvature than from a variance.
  if (traits.roughness < 1e-3 * traits.curvature) return traits;
  const auto softness_with = [&](double variance_of_m) {
    return 1 / std::max({volume * variance_of_m, lowest_mode / count / components, 1 / traits.curvature});
  };
  // Shifts between wells spread m widely, which says nothing of how it moves within one.
  const bool shifts = wells_matter(action, geometry.volume());
  traits.ordered = traits.ordered || shifts;
  traits.amplitude_softness = softness_with(shifts ? 0 : spread);
  traits.softness = traits.ordered ? traits.amplitude_softness : softness_with(m2 / count / components);
  return traits;
}

bool Window::is_stationary(double samples) const {
  return std::ranges::all_of(std::array{&action_series, &abs_m_series}, [&](const BinnedSeries* series) {
    const Estimate estimate = estimate_mean(series->bins);
    return estimate.flag <= Flag::short_series && estimate.effective_samples >= samples;
  });
}

}  // namespace leapfield
