// The scalar observables, as functions of the means of a few numbers from each Summary.
#include "observables/scalars.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace leapfield {
namespace {

Quantity u4(const MomentSet<Quantity>& means) { return means[kM4] / square(means[kM2]); }

Quantity susceptibility(const MomentSet<Quantity>& means, const LatticeSize& size) {
  return static_cast<double>(volume_of(size)) * means[kM2];
}

Quantity connected_susceptibility(const MomentSet<Quantity>& means, const LatticeSize& size) {
  return static_cast<double>(volume_of(size)) * (means[kM2] - square(means[kAbsM]));
}

Quantity second_moment_length(const MomentSet<Quantity>& means, const LatticeSize& size) {
  return square_root((susceptibility(means, size) / means[kLowestMode] - 1) / momentum2(1, size[0]));
}

/// u4 of a Gaussian magnetization.
double gaussian_u4(int components) { return (components + 2.0) / components; }

}  // namespace

void SummarySeries::add_magnetization(std::span<const double> components) {
  m0.push_back(components.front());
  m2.push_back(std::inner_product(components.begin(), components.end(), components.begin(), 0.0));
}

MomentSet<Quantity> mean_moments(const SummarySeries& series,
                                 const std::shared_ptr<const Ensemble>& ensemble) {
  MomentSet<std::vector<double>> columns;
  for (std::vector<double>& column : columns) column.reserve(series.size());
  for (std::size_t row = 0; row < series.size(); ++row) {
    const MomentSet<double> moments = moments_of(series, row);
    for (int i = 0; i < kMoments; ++i) columns[i].push_back(moments[i]);
  }
  MomentSet<Quantity> means;
  for (int i = 0; i < kMoments; ++i) means[i] = Quantity::mean(ensemble, std::move(columns[i]));
  return means;
}

double momentum2(Index mode, Index extent) {
  return std::pow(2 * std::sin(std::numbers::pi * mode / extent), 2);
}

std::vector<Named<Quantity>> scalar_observables(const MomentSet<Quantity>& means, const LatticeSize& size,
                                                bool has_source) {
  std::vector<Named<Quantity>> observables{
      {"action", means[kAction]},
      {"phi2", means[kPhi2]},
      {"abs_m", means[kAbsM]},
      {"susceptibility", susceptibility(means, size)},
      {"susceptibility_connected", connected_susceptibility(means, size)},
      {"u4", u4(means)},
      {"binder", 1 - u4(means) / 3},
      {"xi", second_moment_length(means, size)},
  };
  if (has_source) observables.push_back({"magnetization", means[kM0]});
  return observables;
}

bool is_ordered(const MomentSet<Quantity>& means, int dimensions, int components) {
  // From 1 for a Gaussian to 0 for a sharp peak. Critical points lie above the limit: 0.084 in two
  // dimensions.
  const double width = (u4(means).value() - 1) / (gaussian_u4(components) - 1);
  return dimensions > 1 && width < 0.07;
}

Quantity connected_length(const Quantity& lowest_mode, const Quantity& second_mode, Index extent) {
  if (extent < 4) return kUnknown;
  return square_root((lowest_mode - second_mode) /
                     (momentum2(2, extent) * second_mode - momentum2(1, extent) * lowest_mode));
}

Quantity renormalized_coupling(const MomentSet<Quantity>& means, const Quantity& connected_length,
                               const LatticeSize& size, int components, bool ordered) {
  const auto dimensions = static_cast<double>(size.size());
  if (!ordered) {
    return 3 * (1 - u4(means) / gaussian_u4(components)) * static_cast<double>(volume_of(size)) /
           power(second_moment_length(means, size), dimensions);
  }
  if (components > 1) return kUnknown;
  return 3 * connected_susceptibility(means, size) /
         (square(means[kAbsM]) * power(connected_length, dimensions));
}

}  // namespace leapfield
