// Short trials of step sizes on a small lattice, which stands in for a lattice of any size.
//
// ⟨ΔH⟩ ∝ ε^(2n) cannot carry a run's acceptance to another step: for every integrator but leapfrog, the next
// order is 4 to 1000 times larger at the steps worth taking. ΔH is a sum over sites, though, so a small
// lattice with the same action and recipe shows how it grows.
#pragma once

#include "analysis/samples.hpp"
#include "sampler/sampler.hpp"

namespace leapfield {

/// Takes about a second in all, on one rank, and gives the same result every time.
class StepPilot {
 public:
  /// `steps` is a guess at those in a trajectory, which decides how large a lattice can be afforded.
  StepPilot(const Physics& physics, const Recipe& recipe, double steps);

  const LatticeSize& size() const { return geometry_.size(); }
  /// How many lattices of that size make up the one that it stands for.
  double copies() const { return copies_; }

  /// The acceptance that the whole lattice would have.
  double acceptance_at(double step_size, Index trajectories);
  /// The largest step size up to `cap` that keeps `acceptance`.
  double step_size_for(double acceptance, double first_guess, double cap);

 private:
  Action action_;
  Recipe recipe_;
  Geometry geometry_;
  double copies_;
  Sampler sampler_;
  Index made_ = 0;
};

}  // namespace leapfield
