// What an iteration costs. The figures are fixed, never timed, so that a seed fixes the chain.
#pragma once

#include "sampler/recipe.hpp"

namespace leapfield {

/// Gives costs in nanoseconds for each site and component, on the core that the figures were taken on.
struct CostModel {
  int dimensions;
  int components;
  bool has_gradient;  ///< z > 0

  double force(const Recipe& recipe) const;
  /// The velocity draw and the energies.
  double trajectory_overhead(const Recipe& recipe) const;
  /// The sweeps and cluster updates after a trajectory.
  double updates(const Recipe& recipe) const;

  /// A whole iteration whose trajectory takes that many steps.
  double iteration(const Recipe& recipe, double steps) const;
};

}  // namespace leapfield
