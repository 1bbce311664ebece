#include "tuning/pilots.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sampler/integrator.hpp"
#include "tuning/cost_model.hpp"
#include "tuning/step_record.hpp"

namespace leapfield {
namespace {

constexpr std::array kAcceptances{0.65, 0.8, 0.9, 0.97};

class PilotRunner {
 public:
  PilotRunner(const Field& thermalised, const Action& action, RandomKey key)
      : start_(thermalised.geometry(), action.components), action_(action), key_(key) {
    start_.copy_from(thermalised);
  }

  /// Also gives the law that the pilot's acceptance implies.
  std::pair<Pilot, ErrorLaw> run(const Recipe& recipe, Index trajectories) {
    Chain chain(start_.geometry(), action_, request_for(recipe), ++key_);
    chain.field().copy_from(start_);
    chain.start_from_field();
    Pilot pilot{.recipe = recipe};
    StepRecord record;
    std::vector<double> acceptance;
    std::vector<double> change;
    std::array<std::vector<double>, 3> observables;
    for (Index i = 0; i < trajectories; ++i) {
      const Row& row = chain.advance();
      const Transition& made = row.transition;
      acceptance.push_back(tuning_statistic(recipe, made.acceptance, made.energy_change));
      record.add(made.step_size, acceptance.back());
      // In equilibrium ΔH tanh(ΔH/2) has the mean of ΔH, and is never negative.
      if (!made.divergent) change.push_back(made.energy_change * std::tanh(made.energy_change / 2));
      pilot.divergences += made.divergent ? 1 : 0;
      pilot.step += made.step_size * made.step_size / static_cast<double>(trajectories);
      pilot.forces += static_cast<double>(made.forces) / static_cast<double>(trajectories);
      observables[0].push_back(row.summary.m_squared());
      observables[1].push_back(row.summary.phi2);
      observables[2].push_back(row.summary.action);
    }
    pilot.step = std::sqrt(pilot.step);
    pilot.acceptance = estimate_mean(acceptance);
    if (!change.empty()) pilot.mean_energy_change = estimate_mean(change);
    for (const std::vector<double>& series : observables) {
      Estimate estimate = estimate_mean(series);
      if (!(estimate.tau_int <= pilot.slowest.tau_int)) pilot.slowest = std::move(estimate);
    }
    return {pilot, record.fit(working_power(recipe.integrator))};
  }

 private:
  Field start_;
  const Action& action_;
  RandomKey key_;
};

/// Each step size comes from the pilot before, so that the law is never trusted far from where it was
/// measured.
void try_integrator(PilotRunner& runner, Recipe recipe, Index trajectories, std::vector<Pilot>& pilots) {
  constexpr int kScouts = 5;
  constexpr Index kScoutTrajectories = 12;
  const double cap = recipe.nuts ? recipe.length / 2 : longest_length(recipe);
  ErrorLaw law{};
  const auto aim_for = [&](double acceptance) {
    recipe.step_size = std::max(step_size_for(law, recipe, acceptance, std::min(cap, 1.6 * recipe.step_size)),
                                recipe.step_size / 3);
  };
  for (int scout = 0; scout < kScouts; ++scout) {
    law = runner.run(recipe, kScoutTrajectories).second;
    aim_for(kAcceptances.front());
  }
  double tried = 0;
  for (const double acceptance : kAcceptances) {
    aim_for(acceptance);
    if (recipe.step_size == tried) continue;
    tried = recipe.step_size;
    std::tie(pilots.emplace_back(), law) = runner.run(recipe, trajectories);
  }
}

/// Least squares on the logarithms.
ErrorFit fit_error(std::span<const Pilot> pilots, double volume) {
  std::vector<double> x;
  std::vector<double> y;
  for (const Pilot& pilot : pilots) {
    if (!(pilot.mean_energy_change.value > 0)) continue;
    x.push_back(std::log(pilot.step));
    y.push_back(std::log(pilot.mean_energy_change.value / volume));
  }
  const Integrator integrator = pilots.front().recipe.integrator;
  if (x.empty()) return {integrator, kUnknown, kUnknown};
  const double mean_x = mean_of(x);
  for (double& value : x) value -= mean_x;
  return {.integrator = integrator,
          .coefficient = std::exp(mean_of(y) - 2 * scheme_of(integrator).order * mean_x),
          .fitted_power = std::inner_product(x.begin(), x.end(), y.begin(), 0.0) /
                          std::inner_product(x.begin(), x.end(), x.begin(), 0.0)};
}

/// A rejection repeats a row, so 2τ + 1 is inversely proportional to the acceptance. Cluster updates move
/// the field all the same, and where sweeps go with them the trajectory hardly counts.
void rank_by_cost(PilotStudy& study) {
  const auto useful = [](const Pilot& pilot) {
    return pilot.recipe.local_sweeps > 0 ? (1 + pilot.acceptance.value) / 2 : pilot.acceptance.value;
  };
  std::vector<double> scaled;
  for (const Pilot& pilot : study.pilots) {
    if (std::isfinite(pilot.slowest.tau_int))
      scaled.push_back((2 * pilot.slowest.tau_int + 1) * useful(pilot));
  }
  const double common = scaled.empty() ? 2 : std::max(mean_of(scaled), 2.0);
  for (Pilot& pilot : study.pilots) pilot.cost = pilot.iteration_cost * (common / useful(pilot) - 1);
  study.cheapest = std::ranges::min_element(study.pilots, {}, &Pilot::cost) - study.pilots.begin();
}

}  // namespace

PilotStudy run_pilots(std::unique_ptr<Chain> chain, const Action& action, const Request& request,
                      RandomKey key, Index trajectories) {
  while (chain->phase() == Phase::warmup) chain->advance();
  PilotStudy study{.warmup = chain->count(Phase::warmup), .warnings = chain->take_warnings()};
  const Recipe chosen = chain->recipe();
  const Geometry& geometry = chain->field().geometry();
  PilotRunner runner(chain->field(), action, key);
  chain.reset();

  for (std::size_t i = 0; i < names(Integrator()).size(); ++i) {
    Recipe recipe = chosen;
    recipe.integrator = static_cast<Integrator>(i);
    if (request.integrator.value_or(recipe.integrator) != recipe.integrator) continue;
    const std::size_t first = study.pilots.size();
    try_integrator(runner, recipe, trajectories, study.pilots);
    study.fits.push_back(
        fit_error(std::span(study.pilots).subspan(first), static_cast<double>(geometry.volume())));
  }
  const CostModel costs{geometry.dimensions(), action.components, action.kinetic > 0};
  for (Pilot& pilot : study.pilots) {
    pilot.iteration_cost = (costs.trajectory_overhead(pilot.recipe) +
                            pilot.forces * costs.force(pilot.recipe) + costs.updates(pilot.recipe)) /
                           costs.force(chosen);
  }
  rank_by_cost(study);
  return study;
}

}  // namespace leapfield
