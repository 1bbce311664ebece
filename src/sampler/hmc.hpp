// Hybrid Monte Carlo.
#pragma once

#include "sampler/dynamics.hpp"
#include "sampler/transition.hpp"

namespace leapfield {

/// All is collective. The dynamics must outlive it.
class Hmc {
 public:
  Hmc(const Geometry& geometry, int components, Dynamics& dynamics, RandomKey key)
      : dynamics_(dynamics), key_(key), proposal_(geometry, components), velocity_(geometry, components) {}

  /// One update of `sample`, which is left unchanged on rejection. The Metropolis test divides ΔH by
  /// `leniency`; only 1 is exact, and more serves to leave a start that is far from equilibrium.
  Transition update(Sample& sample, Trajectory id, double leniency = 1);

  /// Integrates that trajectory forth and back. Returns how far from its start it ends, relative to how far
  /// it went, or +∞ if it diverged. The field is unchanged.
  double irreversibility(Sample& sample, Trajectory id);

 private:
  Course course(Trajectory id) const;

  Dynamics& dynamics_;
  RandomKey key_;
  Sample proposal_;
  Field velocity_;
};

}  // namespace leapfield
