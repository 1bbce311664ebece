#include "sampler/well_shift.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/moves.hpp"
#include "lattice/traversal.hpp"

namespace leapfield {

bool wells_matter(const Action& action, Index volume) {
  constexpr double kNegligible = 25;
  if (!action.wells) return false;
  const auto [period, mass2] = *action.wells;
  // The mass term and the source favour m = h/mass2, which lies this many periods from a whole number.
  // Wells lie at whole numbers or at halves, and the latter come in pairs that a reflection exchanges.
  const double offset = std::abs(std::remainder(action.source / mass2 / period, 1.0));
  const double nearest_tie = action.source == 0 ? 0.5 : std::min(0.5 - offset, offset);
  return static_cast<double>(volume) * mass2 * period * period * nearest_tie < kNegligible;
}

bool shift_by_wells(Sample& sample, const Action& action, RandomKey key, Trajectory id) {
  if (!action.wells) return false;
  const auto [period, mass2] = *action.wells;
  const auto volume = static_cast<double>(sample.phi.geometry().volume());
  const RandomStream stream(key, id, Purpose::well_shift);
  // Symmetric, at least one period, and up to four standard deviations of m under the mass term.
  const double reach = 4 / std::sqrt(volume * mass2) * (2 * stream.uniform(0) - 1);
  const double shift = std::copysign(period * std::ceil(std::abs(reach) / period), reach);
  const double action_change =
      volume * shift * (mass2 * (sample.summary.magnetization[0] + shift / 2) - action.source);
  if (stream.uniform(1) >= std::exp(-action_change)) return false;

  for_each_chunk(sample.phi, [&](const Chunk& chunk) {
    double* phi = sample.phi.data() + chunk.sites.begin;
    add_scaled(0, phi, shift, phi, chunk.sites.size());
  });
  return true;
}

}  // namespace leapfield
