// Sites that are not neighbours, packed together for vector code to move them all at once.
#pragma once

#include "sampler/local/sweep_shape.hpp"
#include "sampler/local/trials.hpp"

namespace leapfield {

/// Component `a` of site `i` is entry `a * stride + i` of an array.
struct SiteBatch {
  SiteBatch(const Action& action, int dimensions, Index capacity);

  /// Fills `proposed` and the costs from `present`, `pull` and `noise`. What costs nothing is done to
  /// `present`.
  void propose(const SweepShape& shape);
  /// The same for a plain random step, φ′ = φ + noise.
  void propose_step(double noise_width);
  /// Tests each proposal by the trial of its number, and leaves the outcome in `proposed`. Returns how many
  /// passed.
  Index decide(const Trials& trials, std::span<const Range> numbers);

  void evaluate_potential();
  /// The change of action, less the logarithm of the Jacobian.
  double total_cost(Index i) const { return cost[i] + (potential_after[i] - potential_before[i]); }
  Sites sites(const AlignedArray<double>& values) const { return {values.data(), stride, components, count}; }

  const Potential* potential;
  int components;
  double kinetic;
  double source;
  double stiffness;  ///< z d
  Index stride;
  Index count = 0;
  AlignedArray<double> present;
  AlignedArray<double> pull;
  AlignedArray<double> proposed;
  AlignedArray<std::uint8_t> noise;  ///< a radial move reads only one component
  AlignedArray<double> cost;         ///< all of `total_cost` but the potential
  AlignedArray<double> potential_before;
  AlignedArray<double> potential_after;
  AlignedArray<std::uint16_t> leading_bits;
};

}  // namespace leapfield
