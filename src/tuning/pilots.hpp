// Short pilot runs over integrators and step sizes, all from one thermalised field.
#pragma once

#include <vector>

#include "statistics/estimate.hpp"
#include "tuning/acceptance_model.hpp"
#include "tuning/chain.hpp"

namespace leapfield {

struct Pilot {
  Recipe recipe;
  double step = 0;            ///< root mean square of the steps taken
  double forces = 0;          ///< for each trajectory
  double iteration_cost = 0;  ///< by the cost model, in the forces of the warm-up's recipe
  Estimate acceptance;
  Estimate mean_energy_change;  ///< over the trajectories that did not diverge
  Index divergences = 0;
  Estimate slowest;  ///< whichever of m², φ² and S has the longest τ_int
  /// For an independent sample. A pilot's own τ_int is too noisy to rank it by, so this uses the τ_int that
  /// its acceptance implies, given all the pilots'.
  double cost = 0;
};

/// ⟨ΔH⟩ = a V ε^(2n), fitted to one integrator's pilots.
struct ErrorFit {
  Integrator integrator;
  double coefficient;   ///< a, with n the integrator's order
  double fitted_power;  ///< 2n, when it is fitted too
};

struct PilotStudy {
  Index warmup = 0;  ///< trajectories
  std::vector<Pilot> pilots;
  std::vector<ErrorFit> fits;
  std::size_t cheapest = 0;
  std::vector<std::string> warnings;
};

/// Takes a chain that has not moved through its warm-up, and tries every integrator that the request allows
/// at several step sizes, for `trajectories` each. Collective.
PilotStudy run_pilots(std::unique_ptr<Chain> chain, const Action& action, const Request& request,
                      RandomKey key, Index trajectories);

}  // namespace leapfield
