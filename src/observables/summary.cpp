#include "observables/summary.hpp"

#include <cmath>
#include <numbers>

#include "kernels/sums.hpp"
#include "lattice/traversal.hpp"

namespace leapfield {
namespace {

// The columns of the sums: three for the whole field, then three for each component.
enum Whole { kAction, kSquare, kGradient2, kWholeColumns };
enum Linear { kSum, kCosine, kSine, kLinearColumns };

int linear_columns(int component) { return kWholeColumns + component * int{kLinearColumns}; }

}  // namespace

Surveyor::Surveyor(const Geometry& geometry, const Action& action)
    : action_(action),
      cosines_(geometry.block().extent[0]),
      sines_(geometry.block().extent[0]),
      sums_(geometry, linear_columns(action.components)),
      totals_(linear_columns(action.components)) {
  const Block& block = geometry.block();
  for (Index slice = 0; slice < block.extent[0]; ++slice) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(block.origin[0] + slice) /
                         static_cast<double>(block.size[0]);
    cosines_[slice] = std::cos(angle);
    sines_[slice] = std::sin(angle);
  }
}

void Surveyor::summarise(Field& phi, Summary& summary) {
  const Geometry& geometry = phi.geometry();
  for_each_chunk_with_halo(phi, [&](const Chunk& chunk) {
    double* row = sums_.row(chunk);
    row[kSquare] = row[kGradient2] = 0;
    for (int a = 0; a < phi.components(); ++a) {
      const Moments moments =
          all_moments(chunk, geometry.dimensions(), phi.data(a), cosines_.data(), sines_.data());
      row[kSquare] += moments.square;
      row[kGradient2] += moments.gradient2;
      double* linear = row + linear_columns(a);
      linear[kSum] = moments.sum;
      linear[kCosine] = moments.cosine;
      linear[kSine] = moments.sine;
    }
    alignas(kCacheLine) double potential[kChunkSites];
    action_.potential->values(phi.sites(chunk.sites), potential);
    row[kAction] = action_.kinetic * row[kGradient2] / 2 + sum(potential, chunk.sites.size()) -
                   action_.source * row[linear_columns(0) + kSum];
  });
  local_action_ = sums_.total(kAction);
  for (int column = 0; column < std::ssize(totals_); ++column) totals_[column] = sums_.total(column).value();
  geometry.communicator().sum(totals_);

  const auto volume = static_cast<double>(geometry.volume());
  summary.action = totals_[kAction] / volume;
  summary.phi2 = totals_[kSquare] / volume;
  summary.gradient2 = totals_[kGradient2] / volume;
  summary.lowest_mode = 0;
  summary.magnetization.resize(phi.components());
  for (int a = 0; a < phi.components(); ++a) {
    const double* linear = totals_.data() + linear_columns(a);
    summary.magnetization[a] = linear[kSum] / volume;
    summary.lowest_mode += (linear[kCosine] * linear[kCosine] + linear[kSine] * linear[kSine]) / volume;
  }
}

}  // namespace leapfield
