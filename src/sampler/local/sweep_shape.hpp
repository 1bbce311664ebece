// What a local sweep proposes.
#pragma once

#include "actions/action.hpp"

namespace leapfield {

/// Given its neighbours, a site has the action V(φ) + z d φ² − b·φ, with the pull b = z Σ φ(x ± μ) + h e_0.
/// A sweep mirrors the site in a point that depends on the pull, adds uniform noise, and applies a
/// Metropolis test. Every shape is exact; a good one is also fast.
///
/// - If `radius` is 0: φ′ = 2c − φ + noise, with c = offset e_0 + slope b / (1 + saturation b²).
/// - Otherwise, for a field that keeps to a shell: |φ′| = 2ρ − |φ| + noise, with ρ = radius + slope b·φ/|φ|.
///   With several components φ is also mirrored in the line along b, which costs no action.
struct SweepShape {
  double radius = 0;
  double offset = 0;
  double slope = 0;
  double saturation = 0;
  double noise = 1;  ///< about the largest

  bool operator==(const SweepShape&) const = default;
};

/// The shape that best decorrelates a sample of the sites of `phi`, which should be in equilibrium. It
/// depends on neither ranks nor threads. Takes a few milliseconds at any volume. Refreshes the halo.
/// Collective.
SweepShape fit_sweep_shape(const Action& action, Field& phi);

}  // namespace leapfield
