// What one trajectory did.
#pragma once

#include "lattice/range.hpp"

namespace leapfield {

struct Transition {
  double energy_change = 0;  ///< ΔH of the proposal, accepted or not; under NUTS, of the last leaf
  bool accepted = false;     ///< whether the field moved
  double acceptance = 0;     ///< min(1, exp(−ΔH)); under NUTS, its mean over the leaves
  bool divergent = false;    ///< ΔH was not finite, or so large that the integration was unstable
  double step_size = 0;      ///< the step taken
  Index steps = 0;
  Index forces = 0;  ///< force evaluations spent
};

}  // namespace leapfield
