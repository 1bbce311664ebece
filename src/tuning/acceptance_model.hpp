// What theory says of ΔH: how it sets the acceptance, and how it grows with the step.
#pragma once

#include "actions/action.hpp"
#include "sampler/recipe.hpp"

namespace leapfield {

/// erfc(√⟨ΔH⟩ / 2), which holds where ΔH is Gaussian, and nearly so elsewhere.
double acceptance_for(double mean_energy_change);
/// Its inverse.
double energy_change_for(double acceptance);

/// 2/(1 + exp|ΔH|). In equilibrium it has the mean of min(1, exp(−ΔH)) and less variance; out of it, it
/// still tells a poor step from a good one.
double symmetric_acceptance(double energy_change);
/// What the step is tuned on: that, or under NUTS the trajectory's own mean `acceptance`.
inline double tuning_statistic(const Recipe& recipe, double acceptance, double energy_change) {
  return recipe.nuts ? acceptance : symmetric_acceptance(energy_change);
}

/// The step size from which every trajectory is a single step.
inline double longest_length(const Recipe& recipe) { return recipe.length * (1 + recipe.jitter); }

/// ⟨ΔH⟩ = coefficient ε^power at the step ε really taken. In theory the power is twice the integrator's
/// order, and the coefficient is proportional to the volume.
struct ErrorLaw {
  double coefficient;
  double power;

  double operator()(double step) const;
};

/// The power that holds around useful steps. The schemes other than leapfrog have so small a leading error
/// that the next one dominates there.
double working_power(Integrator integrator);

/// Means over the jitter of a recipe's trajectories.
struct Forecast {
  double acceptance;
  double steps;
};
Forecast forecast(const ErrorLaw& law, const Recipe& recipe);

/// The largest step size up to `cap` that keeps `acceptance` at the recipe's length.
double step_size_for(const ErrorLaw& law, Recipe recipe, double acceptance, double cap);

/// The step above which the fastest mode grows, for a field whose mean ∂²V/∂φ² is `curvature`. For a
/// history, `at_uniform_field(action, sqrt(phi2)).curvature` gives that (exactly, for φ⁴).
double stability_limit(const Recipe& recipe, double kinetic, int dimensions, double curvature);

}  // namespace leapfield
