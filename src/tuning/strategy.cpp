// The thresholds and powers here were fitted to grid searches on small lattices of one to four dimensions.
// tests/benchmarks/tuner.py checks them on other points.
#include "tuning/strategy.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "sampler/integrator.hpp"
#include "sampler/well_shift.hpp"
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

Strategy::Regime Strategy::regime_of(const Traits& traits) const {
  const double d = geometry_.dimensions();
  const double z = action_.kinetic;
  // One mass matrix serves long waves over both short and long times only if these see a similar mass.
  const bool nearly_gaussian =
      traits.curvature < 2 * traits.softness && traits.roughness < 0.4 * (2 * d * z + traits.curvature);
  if (nearly_gaussian && traits.curvature > d * z && traits.roughness > 0.02 * traits.curvature)
    return Regime::heavy;
  if (nearly_gaussian || traits.curvature < 0.05 * d * d * z) return Regime::weak;
  return traits.curvature < 0.3 * d * d * z ? Regime::middling : Regime::strong;
}

/// Whether an ordered field has excitations that matter and that HMC cannot make or undo, however rare
/// they were in the warm-up: a pair of walls or a twist across the lattice, or one site in the other well.
bool Strategy::has_defects(const Traits& traits) const {
  constexpr double kNegligible = 25;  // in action, less entropy
  if (!traits.ordered || traits.roughness == 0) return false;
  const double z = action_.kinetic;
  const double d = geometry_.dimensions();
  const double order2 = traits.order * traits.order;
  const auto longest = static_cast<double>(std::ranges::max(geometry_.size()));
  const double section = static_cast<double>(geometry_.volume()) / longest;
  if (action_.components > 1)
    return d <= 2 || 2 * std::numbers::pi * std::numbers::pi * z * order2 * section / longest < kNegligible;
  const double tension = order2 * std::min(2.0 / 3 * std::sqrt(traits.curvature * z), 2 * z);
  const bool sites_can_stick = traits.curvature > 4 * d * z;
  return 2 * tension * section - 2 * std::log(longest) < kNegligible ||
         (sites_can_stick && 4 * d * z * order2 < kNegligible);
}

void Strategy::choose_updates(Recipe& recipe, const Traits& traits, int fewest_cluster_updates) const {
  const Regime regime = regime_of(traits);
  const double z = action_.kinetic;
  const bool hmc_leads = regime == Regime::weak || regime == Regime::heavy;
  int updates = 1;
  if (hmc_leads) {
    const double slowness = traits.curvature / traits.softness;
    const bool pays = slowness > 12 || (slowness > 3 && traits.roughness > geometry_.dimensions() * z / 2);
    updates = pays || has_defects(traits) ? 1 : 0;
  } else if (regime == Regime::middling) {
    updates = traits.curvature < 0.15 * geometry_.dimensions() * geometry_.dimensions() * z ? 1 : 2;
  } else {
    // Enough rounds to spread the trajectory's cost, and to leave few rows of history for each sample.
    updates = static_cast<int>(std::clamp(std::round(1.5 * std::pow(z / traits.softness, 0.25)), 2.0, 6.0));
  }
  if (request_.local_sweeps > 0) fewest_cluster_updates = 1;
  recipe.cluster_updates =
      request_.cluster_updates.value_or(may_cluster() ? std::max(updates, fewest_cluster_updates) : 0);
  recipe.local_sweeps = request_.local_sweeps.value_or(recipe.cluster_updates > 0 && !hmc_leads ? 1 : 0);
  const bool has_vacua =
      (recipe.cluster_updates == 0 && traits.ordered) || wells_matter(action_, geometry_.volume());
  recipe.reflection = request_.reflection.value_or(may_cluster() && has_vacua);
}

void Strategy::choose_mass_matrix(Recipe& recipe, const Traits& traits) const {
  const Regime regime = regime_of(traits);
  const bool implied =
      request_.fourier_mass2 || request_.zero_mode || request_.splitting == Splitting::harmonic;
  const bool pays = regime == Regime::weak || (regime == Regime::middling && recipe.cluster_updates == 0 &&
                                               traits.curvature > 30 * traits.softness);
  recipe.mass_matrix =
      request_.mass_matrix.value_or(implied || pays ? MassMatrix::fourier : MassMatrix::identity);
  const bool fourier = recipe.mass_matrix == MassMatrix::fourier;
  // Near a critical point in two dimensions, the zero mode keeps to two peaks that only the clusters
  // exchange.
  const bool two_peaks =
      geometry_.dimensions() <= 2 && recipe.cluster_updates > 0 && traits.curvature > 30 * traits.softness;
  const bool amplitude_only = traits.ordered || two_peaks;
  // The geometric mean makes the zero mode as much too fast over short times as it is too slow over long
  // ones.
  const double softness = amplitude_only ? traits.amplitude_softness : traits.softness;
  if (fourier) recipe.fourier_mass2 = request_.fourier_mass2.value_or(std::sqrt(traits.curvature * softness));
  recipe.splitting =
      request_.splitting.value_or(fourier || request_.zero_mode ? Splitting::harmonic : Splitting::none);
  if (recipe.splitting == Splitting::harmonic)
    recipe.zero_mode = request_.zero_mode.value_or(amplitude_only ? ZeroMode::free : ZeroMode::harmonic);
}

double Strategy::natural_length(const Recipe& recipe, const Traits& traits) const {
  const double slowness = std::pow(traits.curvature / traits.softness, 0.25);
  const bool clusters = recipe.cluster_updates > 0;
  if (recipe.mass_matrix == MassMatrix::fourier)
    return kQuarterTurn * (clusters ? 1 : std::clamp(slowness / 1.6, 1.0, 1.6));
  if (regime_of(traits) == Regime::heavy)
    return kQuarterTurn / std::sqrt(traits.curvature + 0.4 * geometry_.dimensions() * action_.kinetic);
  const double fastest =
      std::sqrt(4 * geometry_.dimensions() * action_.kinetic + traits.curvature + 2 * traits.roughness);
  if (recipe.local_sweeps > 0 && regime_of(traits) == Regime::strong && !recipe.nuts && !request_.steps)
    return 1.2 / fastest;
  return kQuarterTurn / std::sqrt(traits.curvature) *
         std::min(clusters ? 1.3 : 1.5 * slowness, slowness * slowness);
}

void Strategy::choose_trajectory(Recipe& recipe, const Traits& traits) const {
  recipe.integrator = request_.integrator.value_or(Integrator::omelyan2);
  recipe.nuts = request_.nuts;
  recipe.max_depth = request_.max_depth;
  recipe.jitter = request_.jitter;
  recipe.precision = request_.precision;
  recipe.length = request_.length.value_or(natural_length(recipe, traits));
  if (const std::optional<double> step = request_.given_step()) {
    recipe = with_step(recipe, *step);
    return;
  }
  const double values = static_cast<double>(geometry_.volume()) * action_.components;
  const double limit = stability_limit(recipe, action_.kinetic, geometry_.dimensions(),
                                       traits.curvature + 2 * traits.roughness);
  const double shrink = std::min(0.5, std::pow(values, -0.5 / scheme_of(recipe.integrator).order));
  recipe = with_step(recipe, std::min(limit * shrink, step_cap(recipe, traits)));
}

Recipe Strategy::choose(const Traits& traits, int fewest_cluster_updates) const {
  Recipe recipe;
  choose_updates(recipe, traits, fewest_cluster_updates);
  choose_mass_matrix(recipe, traits);
  choose_trajectory(recipe, traits);
  return recipe;
}

Recipe Strategy::recipe_for(const Traits& traits) const { return choose(traits, 0); }
Recipe Strategy::recipe_for_start(const Traits& traits) const { return choose(traits, 1); }

Recipe Strategy::with_step(Recipe recipe, double step_size) const {
  if (request_.steps && !request_.length) recipe.length = step_size * static_cast<double>(*request_.steps);
  if (request_.step_size && !request_.length) recipe.length = std::min(recipe.length, step_size * kMaxSteps);
  recipe.step_size =
      recipe.nuts || !tunes_step() ? step_size : std::max(step_size, recipe.length / kMaxSteps);
  return recipe;
}

double Strategy::step_cap(const Recipe& recipe, const Traits& traits) const {
  // NUTS needs a few leaves in a turn to see it, and no single step should come near a half turn.
  if (recipe.nuts) return natural_length(recipe, traits) / 2;
  // Left to grow with the step, the length could settle on a multiple of half a turn, and φ² never change.
  if (request_.steps) return natural_length(recipe, traits) / static_cast<double>(*request_.steps);
  return longest_length(recipe);
}

double Strategy::cost_per_sample(const Recipe& recipe, const ErrorLaw& law) const {
  // With a correlation ρ across an accepted trajectory and acceptance a, 2 τ_int = 2/(a(1 − ρ)) − 1.
  constexpr double kCorrelation = 0.25;
  const Forecast expected = forecast(law, recipe);
  const double steps = recipe.nuts ? 2 * recipe.length / recipe.step_size : expected.steps;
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
