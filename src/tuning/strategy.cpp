#include "tuning/strategy.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "sampler/integrator.hpp"
#include "tuning/bisection.hpp"

namespace leapfield {
namespace {

constexpr double kQuarterTurn = std::numbers::pi / 2;

}  // namespace

Strategy::Strategy(const Geometry& geometry, const Action& action, const Request& request)
    : geometry_(geometry),
      action_(action),
      request_(request),
      costs_{geometry.dimensions(), action.components, action.kinetic > 0} {}

bool Strategy::may_cluster() const { return action_.potential->is_even() && request_.cluster_updates != 0; }

void Strategy::choose_updates(Recipe& recipe, const Traits& traits) const {
  recipe.cluster_updates = request_.cluster_updates.value_or(0);
  recipe.local_sweeps = request_.local_sweeps.value_or(0);
  recipe.reflection =
      request_.reflection.value_or(may_cluster() && recipe.cluster_updates == 0 && traits.ordered);
}

void Strategy::choose_mass_matrix(Recipe& recipe, const Traits& traits) const {
  recipe.mass_matrix = request_.mass_matrix.value_or(MassMatrix::fourier);
  const bool fourier = recipe.mass_matrix == MassMatrix::fourier;
  if (fourier)
    recipe.fourier_mass2 = request_.fourier_mass2.value_or(std::sqrt(traits.curvature * traits.softness));
  recipe.splitting =
      request_.splitting.value_or(fourier || request_.zero_mode ? Splitting::harmonic : Splitting::none);
  if (recipe.splitting == Splitting::harmonic)
    recipe.zero_mode = request_.zero_mode.value_or(traits.ordered ? ZeroMode::free : ZeroMode::harmonic);
}

double Strategy::natural_length(const Recipe& recipe, const Traits& traits) const {
  if (recipe.mass_matrix == MassMatrix::fourier) return kQuarterTurn;
  return kQuarterTurn / std::sqrt(std::sqrt(traits.softness * traits.curvature));
}

void Strategy::choose_trajectory(Recipe& recipe, const Traits& traits) const {
  recipe.integrator = request_.integrator.value_or(Integrator::omelyan2);
  recipe.nuts = request_.nuts;
  recipe.max_depth = request_.max_depth;
  recipe.jitter = request_.jitter;
  recipe.precision = request_.precision;
  if (!recipe.nuts) recipe.length = request_.length.value_or(natural_length(recipe, traits));
  if (!tunes_step()) {
    recipe = with_step(recipe, request_.step_size ? *request_.step_size
                                                  : *request_.length / static_cast<double>(*request_.steps));
    return;
  }
  const double values = static_cast<double>(geometry_.volume()) * action_.components;
  const double limit = stability_limit(recipe, action_.kinetic, geometry_.dimensions(),
                                       traits.curvature + 2 * traits.roughness);
  const double shrink = std::min(0.5, std::pow(values, -0.5 / scheme_of(recipe.integrator).order));
  recipe = with_step(recipe, std::min(limit * shrink, step_cap(recipe, traits)));
}

Recipe Strategy::recipe_for(const Traits& traits) const {
  Recipe recipe;
  choose_updates(recipe, traits);
  choose_mass_matrix(recipe, traits);
  choose_trajectory(recipe, traits);
  return recipe;
}

Recipe Strategy::recipe_for_start(const Traits& traits) const { return recipe_for(traits); }

Recipe Strategy::with_step(Recipe recipe, double step_size) const {
  if (request_.steps && !request_.length) recipe.length = step_size * static_cast<double>(*request_.steps);
  recipe.step_size =
      recipe.nuts || !tunes_step() ? step_size : std::max(step_size, recipe.length / kMaxSteps);
  return recipe;
}

double Strategy::step_cap(const Recipe& recipe, const Traits& traits) const {
  // NUTS needs a few leaves in a turn to see it, and no single step should come near a half turn.
  if (recipe.nuts) return natural_length(recipe, traits) / 2;
  if (request_.steps) return natural_length(recipe, traits);
  return recipe.length * (1 + recipe.jitter);
}

double Strategy::cost_per_sample(const Recipe& recipe, const ErrorLaw& law) const {
  // With a correlation ρ across an accepted trajectory and acceptance a, 2 τ_int = 2/(a(1 − ρ)) − 1.
  constexpr double kCorrelation = 0.25;
  const Forecast expected = forecast(law, recipe);
  const double steps = recipe.nuts ? 2 * kQuarterTurn / recipe.step_size : expected.steps;
  return costs_.iteration(recipe, steps) *
         (2 / (std::max(expected.acceptance, 1e-9) * (1 - kCorrelation)) - 1);
}

Recipe Strategy::with_best_step(const Recipe& recipe, const ErrorLaw& law, double cap,
                                std::optional<double> acceptance) const {
  const auto step_for = [&](double wanted) {
    return largest_where(cap * 1e-6, cap, [&](double step) {
      return forecast(law, with_step(recipe, step)).acceptance >= wanted;
    });
  };
  if (acceptance) return with_step(recipe, step_for(*acceptance));
  // Where the step sets the length, or NUTS does, the cost has no minimum to find.
  constexpr double kUsualAcceptance = 0.8;
  if (recipe.nuts || request_.steps) return with_step(recipe, step_for(kUsualAcceptance));
  Recipe best = with_step(recipe, step_for(0.65));
  const double smallest = step_for(0.98);
  for (double step = best.step_size; step > smallest;) {
    step = std::max(step / 1.03, smallest);
    const Recipe candidate = with_step(recipe, step);
    if (cost_per_sample(candidate, law) < cost_per_sample(best, law)) best = candidate;
  }
  return best;
}

}  // namespace leapfield
