#include "tuning/warmup.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace leapfield {
namespace {

// Trajectories in each round of an automatic warm-up, and its share of one whose count is given.
constexpr double kRelaxShare = 0.25;
constexpr Index kFirstSurvey = 30;
constexpr double kSurveyShare = 0.15;
constexpr Index kTrial = 12;
constexpr double kTrialShare = 0.03;
constexpr Index kAdaptation = 20;
constexpr double kAdaptationShare = 0.1;
constexpr Index kConfirmation = 40;
constexpr double kConfirmationShare = 0.1;
constexpr int kConfirmations = 4;  // when the count is given
constexpr int kMostConfirmations = 24;

/// How far above the steps that it was measured at the error law is trusted.
constexpr double kReach = 1.25;

constexpr Index kLongestRelaxation = 1000;
constexpr Index kLongestSurvey = 1 << 15;
/// Independent samples over which a survey must show no drift.
constexpr double kStationarySamples = 12;
/// The same for the end of a warm-up whose count is given. A steady drift passes for about five.
constexpr double kFewestStationarySamples = 8;
/// The acceptance aimed for until the cost model has something to go on.
constexpr double kSearchAcceptance = 0.8;

/// The integrators that might beat omelyan2 when it needs that many steps, with their likely steps in
/// units of its own.
std::vector<std::pair<Integrator, double>> rivals(double steps) {
  if (steps < 1.5) return {{Integrator::leapfrog, 0.7}};
  return {{Integrator::force_gradient, 1.8}, {Integrator::omelyan4, 2.5}};
}

}  // namespace

Warmup::Warmup(const Geometry& geometry, const Action& action, const Request& request)
    : geometry_(geometry), action_(action), strategy_(geometry, action, request) {
  state_.traits = guess_traits(action, geometry.dimensions());
  if (request.warmup == 0) {
    state_.recipe = strategy_.recipe_for_start(state_.traits);
    state_.target = request.target_acceptance.value_or(kSearchAcceptance);
    state_.stage = WarmupStage::done;
    return;
  }
  // From a cold start ΔH grows like V ε², not V ε⁴, and a strict test would reject for ever. So the test
  // begins by asking only that ΔH be small for each site, and grows strict as the field settles.
  state_.leniency = std::max(1.0, static_cast<double>(geometry.volume()) * action.components / 100);
  state_.recipe = strategy_.recipe_for_start(state_.traits);
  state_.recipe.nuts = false;
  begin(WarmupStage::relax, kLongestRelaxation, kRelaxShare);
  state_.leniency_decay =
      std::min(0.6, std::pow(state_.leniency, -1.5 / static_cast<double>(state_.left + 1)));
  if (state_.left == 0) begin_next();
}

Recipe Warmup::recipe() const {
  // A poor step must not make a trajectory of the search endless.
  constexpr double kMostSteps = 200;
  Recipe recipe = state_.recipe;
  if (state_.stage == WarmupStage::relax)
    recipe.length = std::min(recipe.length, kMostSteps * recipe.step_size);
  return recipe;
}

void Warmup::observe(const Transition& transition, const Sample& sample) {
  const bool relaxing = state_.stage == WarmupStage::relax;
  const double acceptance =
      tuning_statistic(state_.recipe, transition.acceptance, transition.energy_change / state_.leniency);
  state_.record.add(transition.step_size, acceptance);
  state_.window.add(sample.summary);
  if (state_.stage <= WarmupStage::survey && state_.left % 4 == 1) state_.window.probe(sample.phi, action_);
  if (state_.stage != WarmupStage::confirm) adapt_step(acceptance);
  ++state_.made;
  --state_.left;

  if (relaxing && transition.accepted) {
    constexpr Index kFewest = 10;
    if (state_.leniency == 1 && state_.made >= kFewest) state_.left = 0;
    state_.leniency = std::max(1.0, state_.leniency * state_.leniency_decay);
  }
  if (state_.left == 0) begin_next();
}

void Warmup::adapt_step(double acceptance) {
  // While the field is changing, the past says nothing.
  if (state_.stage == WarmupStage::relax) state_.averaging = DualAveraging::from(state_.recipe.step_size);
  set_step(state_.averaging.next(state_.target, acceptance, cap()));
}

void Warmup::set_step(double step_size) {
  if (strategy_.tunes_step()) {
    state_.recipe = strategy_.with_step(state_.recipe, step_size);
  } else {
    // On the way to equilibrium the step may be smaller than the user's, but not absurdly so.
    state_.recipe.step_size = std::clamp(step_size, cap() / 100, cap());
  }
}

double Warmup::cap() const {
  const std::optional<double> given = strategy_.request().given_step();
  return given ? *given : strategy_.step_cap(state_.recipe, state_.traits);
}

ErrorLaw Warmup::law() const { return state_.record.fit(working_power(state_.recipe.integrator)); }

void Warmup::begin(WarmupStage stage, Index automatic_length, double share) {
  state_.round = stage == state_.stage && state_.made > 0 ? state_.round + 1 : 0;
  state_.stage = stage;
  state_.left = automatic_length;
  if (const std::optional<Index> total = strategy_.request().warmup) {
    const bool last = stage == WarmupStage::confirm && state_.round + 1 == kConfirmations;
    const auto length = static_cast<Index>(std::ceil(share * static_cast<double>(*total)));
    state_.left = last ? *total - state_.made : std::min(length, *total - state_.made);
  }
  if (stage != WarmupStage::confirm || state_.round == 0) {
    state_.record = {};
    state_.window = {};
  }
  state_.averaging = DualAveraging::from(state_.recipe.step_size);
}

void Warmup::begin_next() {
  switch (state_.stage) {
    case WarmupStage::relax:
      end_relaxation();
      break;
    case WarmupStage::survey:
      end_survey();
      break;
    case WarmupStage::trial:
      end_trial();
      break;
    case WarmupStage::adapt:
      end_adaptation();
      break;
    case WarmupStage::confirm:
      end_confirmation();
      break;
    case WarmupStage::done:
      break;
  }
  if (state_.left == 0 && !is_done()) finish();
}

/// Takes a new recipe, and carries over what is known of the step if the dynamics is of the same kind.
void Warmup::adopt(Recipe recipe) {
  const Recipe old = std::exchange(state_.recipe, recipe);
  if (old.mass_matrix != recipe.mass_matrix || old.splitting != recipe.splitting ||
      old.integrator != recipe.integrator)
    return;
  const double lighter = std::min(1.0, std::sqrt(recipe.fourier_mass2 / old.fourier_mass2));
  set_step(std::min(cap(), state_.averaging.averaged_step() * lighter));
}

void Warmup::end_relaxation() {
  state_.averaging = DualAveraging::from(state_.recipe.step_size / std::sqrt(std::sqrt(state_.leniency)));
  state_.leniency = 1;
  // Only the present field tells of the ensemble; what the window summed on the way here does not.
  state_.window.count = 0;
  state_.traits = state_.window.traits(state_.traits, geometry_, action_);
  adopt(strategy_.recipe_for_start(state_.traits));
  state_.survey_length = kFirstSurvey;
  begin(WarmupStage::survey, state_.survey_length, kSurveyShare);
}

void Warmup::end_survey() {
  const bool automatic = !strategy_.request().warmup;
  state_.traits = state_.window.traits(state_.traits, geometry_, action_);
  state_.stationary = !automatic || state_.window.is_stationary(kStationarySamples);
  if (state_.round == 0 || (!state_.stationary && state_.survey_length < kLongestSurvey)) {
    adopt(strategy_.recipe_for(state_.traits));
    state_.survey_length *= 2;
    return begin(WarmupStage::survey, state_.survey_length, kSurveyShare);
  }
  state_.trials.clear();
  if (strategy_.request().integrator || !strategy_.tunes_step()) {
    adopt(strategy_.recipe_for(state_.traits));
    return begin_adaptation();
  }
  end_trial();
}

/// Notes the cost of the integrator just used, and goes on to the next rival or settles on the cheapest.
void Warmup::end_trial() {
  const double reach = std::min(cap(), kReach * state_.averaging.averaged_step());
  const Recipe best =
      strategy_.with_best_step(state_.recipe, law(), reach, strategy_.request().target_acceptance);
  state_.trials.push_back({best.integrator, best.step_size, strategy_.cost_per_sample(best, law())});

  const double first_step = state_.trials.front().step_size;
  const auto others = rivals(best.nuts ? 1 : best.length / first_step);
  if (state_.trials.size() <= others.size() && !strategy_.request().steps) {
    const auto [integrator, step_ratio] = others[state_.trials.size() - 1];
    state_.recipe.integrator = integrator;
    set_step(std::min(cap(), step_ratio * first_step));
    return begin(WarmupStage::trial, kTrial, kTrialShare);
  }
  const Trial winner = std::ranges::min(state_.trials, {}, &Trial::cost);
  state_.recipe.integrator = winner.integrator;
  state_.averaging = DualAveraging::from(winner.step_size);
  Recipe recipe = strategy_.recipe_for(state_.traits);
  recipe.integrator = winner.integrator;
  adopt(recipe);
  begin_adaptation();
}

void Warmup::begin_adaptation() {
  state_.target = strategy_.request().target_acceptance.value_or(kSearchAcceptance);
  begin(WarmupStage::adapt, kAdaptation, kAdaptationShare);
}

void Warmup::end_adaptation() {
  set_step(strategy_.tunes_step() ? state_.averaging.averaged_step() : cap());
  begin(WarmupStage::confirm, kConfirmation, kConfirmationShare);
}

/// The averaged step misses its target, since acceptance is not linear in it. Each round here measures at a
/// frozen step, and moves it to where all the rounds so far put the target, or the least cost.
void Warmup::end_confirmation() {
  const Request& request = strategy_.request();
  const Recipe before = state_.recipe;
  const ErrorLaw measured = law();
  const double reach = kReach * before.step_size;
  if (strategy_.tunes_step()) {
    state_.recipe =
        strategy_.with_best_step(before, measured, std::min(cap(), reach), request.target_acceptance);
  }
  const double expected = forecast(measured, state_.recipe).acceptance;
  state_.target = request.target_acceptance.value_or(expected);

  const double change = std::abs(expected - forecast(measured, before).acceptance);
  // Four standard errors then lie within 0.05 of the target. Rare failures take longer to show, unless the
  // step is so small that there are none.
  const bool known = state_.record.error() < 0.011 &&
                     state_.record.trajectories >= kConfirmation * (expected > 0.95 ? 2 : 3);
  const bool settled = known && change < 0.015 && state_.recipe.step_size < reach;
  const bool done = request.warmup ? state_.made == *request.warmup
                                   : settled || !strategy_.tunes_step() || state_.round >= kMostConfirmations;
  if (done) return finish();
  // After a long move, what was measured before it would mislead.
  if (change > 0.08) state_.record = {};
  begin(WarmupStage::confirm, kConfirmation, kConfirmationShare);
}

void Warmup::finish() {
  if (!strategy_.tunes_step()) set_step(cap());
  state_.recipe.nuts = strategy_.request().nuts;
  state_.stage = WarmupStage::done;
  if (strategy_.request().warmup) state_.stationary = state_.window.is_stationary(kFewestStationarySamples);
  state_.window = {};
  state_.record = {};
}

}  // namespace leapfield
