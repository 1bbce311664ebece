// What the history of ΔH says about a run's step size, and which step size to take instead.
#include "analysis/step_advice.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "analysis/step_pilot.hpp"
#include "lattice/input_error.hpp"
#include "sampler/integrator.hpp"
#include "statistics/format.hpp"
#include "tuning/step_record.hpp"

namespace leapfield {
namespace {

using Values = std::vector<double>;

/// The cheapest acceptance for fourth-order integrators. For second order it costs a tenth more than the
/// cheapest, 0.65, and keeps further from instability.
constexpr double kDefaultTarget = 0.8;
/// The cost of a sample hardly changes this near the target.
constexpr double kCloseEnough = 0.03;
constexpr double kOutlierSigmas = 5;
constexpr Index kStepGroups = 8;
constexpr Index kConfirmation = 400;

/// Where every trajectory fared alike, the next one might not have.
Estimate estimate_fraction(const Values& values) {
  Estimate fraction = estimate_mean(values);
  if (fraction.flag == Flag::constant) return {.value = fraction.value, .error = 1 / (values.size() + 1.0)};
  return fraction;
}

/// Rows with nearly one step, in order of the step, each in order of time.
std::vector<std::vector<Index>> group_by_step(const Values& steps) {
  std::vector<Index> order(steps.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index row) { return std::pair(steps[row], row); });
  const bool varies = steps[order.front()] < steps[order.back()];
  std::vector<std::vector<Index>> groups(varies ? std::clamp<Index>(std::ssize(steps) / 100, 1, kStepGroups)
                                                : 1);
  for (Index i = 0; i < std::ssize(groups); ++i) {
    const Range part = share(std::ssize(steps), std::ssize(groups), i);
    groups[i].assign(order.begin() + part.begin, order.begin() + part.end);
    std::ranges::sort(groups[i]);
  }
  return groups;
}

Values picked(const Values& values, const std::vector<Index>& rows) {
  Values result;
  for (const Index row : rows) result.push_back(values[row]);
  return result;
}

/// A standard deviation from the median distance to the median, which outliers cannot inflate. Counts those
/// too.
double bulk_width(Values changes, Index& outliers) {
  constexpr double kMedianInSigmas = 0.6745;
  std::erase_if(changes, [](double change) { return !std::isfinite(change); });
  if (changes.empty()) return kUnknown;
  const auto middle = changes.begin() + std::ssize(changes) / 2;
  std::ranges::nth_element(changes, middle);
  const double median = *middle;
  for (double& change : changes) change = std::abs(change - median);
  std::ranges::nth_element(changes, middle);
  const double width = *middle / kMedianInSigmas;
  // Below 1 a ΔH does no harm, however it compares with the others.
  outliers += std::ranges::count_if(
      changes, [&](double change) { return change > std::max(1.0, kOutlierSigmas * width); });
  return width;
}

void add_energy_statistics(const Values& changes, const Values& divergent, StepAdvice& advice) {
  Values factors;
  Values calm;
  for (std::size_t row = 0; row < changes.size(); ++row) {
    factors.push_back(std::isfinite(changes[row]) ? std::exp(-changes[row]) : 0);
    if (divergent[row] == 0 && std::isfinite(changes[row])) calm.push_back(changes[row]);
  }
  advice.divergences = std::ssize(changes) - std::ssize(calm);
  advice.boltzmann_factor = estimate_mean(factors);
  advice.mean_energy_change = estimate_mean(calm);
  for (double& change : calm) change = std::pow(change - advice.mean_energy_change.value, 2);
  advice.energy_change_variance = estimate_mean(calm);
  if (!calm.empty()) advice.erfc_acceptance = acceptance_for(advice.mean_energy_change.value);
}

StepAdvice diagnose(const SelectedHistory& run, const History& history) {
  const Provenance& provenance = history.provenance();
  if (!provenance.recipe)
    throw FileError(history.path(), "it is damaged: it has trajectories, but no recipe");
  StepAdvice advice{.recipe = *provenance.recipe, .trajectories = run.rows.count};
  const Values changes = run.column(history, "dH");
  const Values steps = run.column(history, "step_size");
  const Values accepted = run.column(history, advice.recipe.nuts ? "acceptance" : "accepted");
  advice.acceptance = estimate_fraction(accepted);
  add_energy_statistics(changes, run.column(history, "divergent"), advice);

  for (const std::vector<Index>& rows : group_by_step(steps)) {
    advice.by_step.push_back({mean_of(picked(steps, rows)), estimate_fraction(picked(accepted, rows)),
                              bulk_width(picked(changes, rows), advice.outliers)});
  }
  StepRecord record;
  for (std::size_t row = 0; row < steps.size(); ++row) {
    record.add(steps[row], tuning_statistic(advice.recipe, accepted[row], changes[row]));
  }
  advice.law = record.fit(2.0 * scheme_of(advice.recipe.integrator).order);

  const Action action = make_action(provenance.input);
  const double curvature =
      at_uniform_field(action, std::sqrt(mean_of(run.column(history, "phi2")))).curvature;
  advice.largest_step = std::ranges::max(steps);
  advice.stability_limit =
      stability_limit(advice.recipe, action.kinetic, static_cast<int>(run.physics.size.size()), curvature);
  return advice;
}

void add_warnings(StepAdvice& advice, const History& history) {
  const bool began_unprepared =
      history.rows(Phase::warmup) == 0 && !history.provenance().input.run.starts_from_file();
  const auto warn = [&]<class... Parts>(fmt::format_string<Parts...> text, Parts&&... parts) {
    advice.warnings.push_back(fmt::format(text, std::forward<Parts>(parts)...));
  };
  const Estimate& factor = advice.boltzmann_factor;
  if (advice.acceptance.value < 0.01) {
    warn(
        "this run accepted next to nothing, so its observables are those of the field that it was stuck "
        "at.{}",
        !began_unprepared
            ? ""
            : " It had no warm-up: a cold or hot start needs one at any step size (run.warmup = \"auto\").");
  } else if (advice.acceptance.value > 0.3 && std::abs(factor.value - 1) > 4 * factor.error + 1e-5) {
    warn(
        "<exp(-dH)> is {} rather than 1: the chain is not in equilibrium, or dH has tails that it has not "
        "sampled.",
        to_string(factor));
  }
  if (advice.largest_step > advice.stability_limit) {
    warn(
        "steps reach {:.4g}, past the stability limit of about {:.4g}, where the fastest mode grows without "
        "bound.",
        advice.largest_step, advice.stability_limit);
  }
  if (advice.divergences > 0) {
    warn("{} of {} trajectories diverged. They are left out of <dH> and Var dH.", advice.divergences,
         advice.trajectories);
  } else if (advice.outliers > 0.01 * advice.trajectories) {
    warn(
        "dH has heavy tails: {} of {} trajectories lie far outside its Gaussian, as happens near an "
        "instability.",
        advice.outliers, advice.trajectories);
  }
}

/// A run whose step was given records the acceptance that it had, which was nobody's aim.
double own_target(const Provenance& provenance) {
  const Request& request = provenance.input.request;
  return request.target_acceptance.value_or(request.given_step() ? kDefaultTarget
                                                                 : provenance.target_acceptance);
}

/// To three digits. Without jitter, the step really taken, rounded up so that it adds no further step.
double presentable(double step_size, const Recipe& recipe) {
  const bool is_fixed = recipe.jitter == 0 && !recipe.nuts;
  const double exact = is_fixed ? recipe.length / steps_for(recipe.length, step_size) : step_size;
  const double scale = std::pow(10.0, (is_fixed ? 4 : 2) - std::floor(std::log10(exact)));
  return (is_fixed ? std::ceil(exact * scale * (1 - 1e-12)) : std::floor(exact * scale)) / scale;
}

void recommend_by_pilot(const Physics& physics, StepAdvice& advice) {
  const Recipe& recipe = advice.recipe;
  // NUTS needs a few steps in a turn to see it.
  const double cap =
      recipe.nuts ? advice.stability_limit / 2 : std::min(advice.stability_limit, longest_length(recipe));
  const double order = scheme_of(recipe.integrator).order;
  const double values = static_cast<double>(volume_of(physics.size)) * physics.action.components;
  const double guess = advice.stability_limit * std::pow(values, -0.5 / order);
  StepPilot pilot(physics, recipe, recipe.nuts ? 4 * advice.stability_limit / guess : recipe.length / guess);

  const double found = pilot.step_size_for(advice.target_acceptance, guess, cap);
  advice.recommended_step_size = presentable(found, recipe);
  advice.predicted_acceptance = pilot.acceptance_at(advice.recommended_step_size, kConfirmation);
  advice.remarks.push_back(fmt::format("The prediction is from a short pilot with this run's recipe on {}{}.",
                                       size_name(pilot.size()),
                                       pilot.copies() > 1 ? ", scaled to the volume" : ""));
  if (found == cap) {
    advice.remarks.emplace_back(
        cap < advice.stability_limit && !recipe.nuts
            ? "Every trajectory is then a single step, so a larger step size gains nothing."
            : "The acceptance would allow a larger step size, but stability would not.");
  }
}

}  // namespace

StepAdvice advise_step(const SelectedHistory& run, const StepRequest& request) {
  if (request.target_acceptance && !(*request.target_acceptance > 0 && *request.target_acceptance < 1)) {
    throw InputError("--target must be an acceptance between 0 and 1, such as 0.8.");
  }
  const Physics physics{request.size.value_or(run.physics.size), run.physics.action};
  if (physics.size.size() != run.physics.size.size()) {
    throw InputError(fmt::format("--size must have {} extents, like this run's {}.", run.physics.size.size(),
                                 size_name(run.physics.size)));
  }
  if (std::accumulate(physics.size.begin(), physics.size.end(), 1.0, std::multiplies()) > kMaxVolume) {
    throw InputError("--size has more than 2^48 sites.");
  }

  const History history(run.path);
  StepAdvice advice = diagnose(run, history);
  add_warnings(advice, history);
  advice.size = physics.size;
  advice.target_acceptance = request.target_acceptance.value_or(own_target(history.provenance()));

  // The law was fitted to a statistic with less noise than the count of acceptances.
  const double present = forecast(advice.law, advice.recipe).acceptance;
  const bool is_precise =
      advice.trajectories >= kConfirmation / 2 && std::abs(present - advice.acceptance.value) < 0.1;
  if (physics == run.physics && is_precise && std::abs(present - advice.target_acceptance) <= kCloseEnough) {
    advice.recommended_step_size = advice.recipe.step_size;
    advice.predicted_acceptance = present;
    advice.remarks.emplace_back("The run is on target: keep its step size.");
  } else if (request.may_run_pilot) {
    recommend_by_pilot(physics, advice);
  } else {
    advice.remarks.emplace_back("`leapfield tune` on this run recommends a step size.");
    return advice;
  }
  if (!advice.recipe.nuts) advice.predicted_steps = forecast(advice.law, advice.recommended_recipe()).steps;
  return advice;
}

}  // namespace leapfield
