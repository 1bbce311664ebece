// What the history of ΔH says about a run's step size, and which step size to take instead.
#pragma once

#include "analysis/histories.hpp"
#include "tuning/acceptance_model.hpp"

namespace leapfield {

struct StepRequest {
  /// Left out: what the input asked for or the warm-up chose, or else 0.8.
  std::optional<double> target_acceptance;
  /// Left out: the run's own.
  std::optional<LatticeSize> size;
  /// Without a pilot, which takes about a second, a run that is off its target gets no recommendation.
  bool may_run_pilot = true;
};

/// Trajectories whose steps were nearly the same.
struct StepGroup {
  double step;
  Estimate acceptance;
  double width;  ///< of the bulk of ΔH, as a standard deviation
};

struct StepAdvice {
  Recipe recipe;
  Index trajectories = 0;
  Estimate acceptance;          ///< under NUTS, the mean acceptance statistic
  Estimate mean_energy_change;  ///< this and the next leave out divergent trajectories
  Estimate energy_change_variance;
  Estimate boltzmann_factor;  ///< ⟨exp(−ΔH)⟩
  double erfc_acceptance = kUnknown;
  Index divergences = 0;
  Index outliers = 0;  ///< finite ΔH far outside the Gaussian of their step
  double largest_step = 0;
  double stability_limit = kUnknown;
  std::vector<StepGroup> by_step;  ///< a few of equal size
  ErrorLaw law{};                  ///< of the integrator's order, which holds only near the steps taken

  LatticeSize size;  ///< that the rest is for
  double target_acceptance = kUnknown;
  double recommended_step_size = kUnknown;
  double predicted_acceptance = kUnknown;  ///< at the run's length and jitter
  double predicted_steps = kUnknown;

  std::vector<std::string> remarks;
  std::vector<std::string> warnings;

  /// The step size holds only with the rest of the run's recipe.
  Recipe recommended_recipe() const {
    Recipe recommended = recipe;
    recommended.step_size = recommended_step_size;
    return recommended;
  }
};

/// Throws InputError if the request does not fit the run.
StepAdvice advise_step(const SelectedHistory& run, const StepRequest& request);

}  // namespace leapfield
