// Short trials of step sizes on a small lattice, which stands in for a lattice of any size.
#include "analysis/step_pilot.hpp"

#include <cmath>

#include "sampler/integrator.hpp"
#include "tuning/acceptance_model.hpp"
#include "tuning/chain.hpp"

namespace leapfield {
namespace {

constexpr RandomKey kKey = 1;
constexpr Index kWarmup = 150;
constexpr Index kTrial = 80;
/// Force evaluations times values in one trajectory.
constexpr double kAffordable = 5e5;
constexpr double kFewestSites = 256;
/// A larger |ΔH| on a small lattice is no Gaussian fluctuation, but one site gone astray.
constexpr double kBlowUp = 4;

LatticeSize affordable_size(const Physics& physics, const Recipe& recipe, double steps) {
  const double forces = 3 + steps * scheme_of(recipe.integrator).forces();
  const double most = std::max(kFewestSites, kAffordable / (forces * physics.action.components));
  LatticeSize size = physics.size;
  while (volume_of(size) > most) {
    Index& longest = *std::ranges::max_element(size);
    longest -= std::max<Index>(1, longest / 8);
  }
  return size;
}

/// Each copy adds its ⟨ΔH⟩, and its chance of blowing up.
double acceptance_of_copies(std::span<const Transition> transitions, double copies, const Recipe& recipe) {
  double calm = 0;
  double accepted = 0;
  for (const Transition& transition : transitions) {
    if (transition.divergent || (!recipe.nuts && std::abs(transition.energy_change) > kBlowUp)) continue;
    calm += 1;
    accepted += tuning_statistic(recipe, transition.acceptance, transition.energy_change);
  }
  if (calm == 0) return 0;
  return std::pow(calm / transitions.size(), copies) *
         acceptance_for(copies * energy_change_for(accepted / calm));
}

}  // namespace

StepPilot::StepPilot(const Physics& physics, const Recipe& recipe, double steps)
    : action_(make_action(physics.action, static_cast<int>(physics.size.size()))),
      recipe_(recipe),
      geometry_(affordable_size(physics, recipe, steps), Communicator::self()),
      copies_(static_cast<double>(volume_of(physics.size)) / geometry_.volume()),
      sampler_(geometry_, action_, kKey) {
  Chain chain(geometry_, action_, {.warmup = kWarmup}, kKey);
  while (chain.phase() == Phase::warmup) chain.advance();
  sampler_.configure(recipe_);
  sampler_.sample().phi.copy_from(chain.field());
  sampler_.survey();
}

double StepPilot::acceptance_at(double step_size, Index trajectories) {
  recipe_.step_size = step_size;
  sampler_.configure(recipe_);
  std::vector<Transition> transitions(trajectories);
  for (Transition& transition : transitions) transition = sampler_.iterate({Phase::production, ++made_});

  // The jitter mixes steps whose ΔH differ widely, so each group of steps is scaled on its own.
  constexpr Index kGroups = 4;
  std::ranges::sort(transitions, {}, &Transition::step_size);
  double acceptance = 0;
  for (Index i = 0; i < kGroups; ++i) {
    const Range group = share(trajectories, kGroups, i);
    acceptance +=
        group.size() *
        acceptance_of_copies(std::span(transitions).subspan(group.begin, group.size()), copies_, recipe_);
  }
  return acceptance / trajectories;
}

double StepPilot::step_size_for(double acceptance, double first_guess, double cap) {
  constexpr double kStride = 1.5;
  constexpr int kLongestWalk = 12;
  constexpr int kHalvings = 5;
  const auto suffices = [&](double step_size) { return acceptance_at(step_size, kTrial) >= acceptance; };

  double low = std::min(first_guess, cap);
  double high = low;
  if (suffices(low)) {
    while (high < cap && suffices(high = std::min(cap, high * kStride))) low = high;
    if (low == cap) return cap;
  } else {
    for (int walked = 0; walked < kLongestWalk && !suffices(low /= kStride); ++walked) high = low;
  }
  for (int halving = 0; halving < kHalvings; ++halving) {
    const double middle = std::sqrt(low * high);
    (suffices(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace leapfield
