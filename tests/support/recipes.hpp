// Recipes that between them take every path through the sampler.
#pragma once

#include <vector>

#include "tuning/request.hpp"

namespace leapfield::fixtures {

inline constexpr std::array kIntegrators{Integrator::leapfrog, Integrator::omelyan2, Integrator::omelyan4,
                                         Integrator::force_gradient};

/// `base` with each mass matrix and each kind of splitting.
inline std::vector<Recipe> every_dynamics(const Recipe& base) {
  std::vector<Recipe> recipes;
  for (const MassMatrix mass_matrix : {MassMatrix::fourier, MassMatrix::identity}) {
    for (int kind = 0; kind < 3; ++kind) {
      Recipe& recipe = recipes.emplace_back(base);
      recipe.mass_matrix = mass_matrix;
      recipe.splitting = kind == 0 ? Splitting::none : Splitting::harmonic;
      recipe.zero_mode = kind == 2 ? ZeroMode::free : ZeroMode::harmonic;
    }
  }
  return recipes;
}

}  // namespace leapfield::fixtures
