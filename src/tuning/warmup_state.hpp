// All that the warm-up knows, apart from its logic, so that a checkpoint can hold it.
#pragma once

#include "tuning/dual_averaging.hpp"
#include "tuning/step_record.hpp"
#include "tuning/traits.hpp"

namespace leapfield {

/// In order. The numbers are stored in checkpoints.
enum class WarmupStage {
  relax = 0,    ///< leave the start, with a lenient Metropolis test
  survey = 1,   ///< measure the traits, until the field has stopped drifting
  trial = 2,    ///< measure the error of the integrators that might be cheaper
  adapt = 3,    ///< dual averaging of the step
  confirm = 4,  ///< measure ΔH at a frozen step, and correct it
  done = 5,
};

/// What is known of one integrator.
struct Trial {
  Integrator integrator;
  double step_size;  ///< the best one
  double cost;       ///< for an independent sample
};

struct WarmupState {
  WarmupStage stage = WarmupStage::relax;
  int round = 0;   ///< of this stage, which may repeat
  Index left = 0;  ///< trajectories in this round
  Index made = 0;  ///< trajectories in all
  Index survey_length = 0;
  Recipe recipe;
  double leniency = 1;
  double leniency_decay = 1;
  double target = 0.8;  ///< acceptance
  bool stationary = true;
  Traits traits;
  Window window;
  DualAveraging averaging;
  StepRecord record;
  std::vector<Trial> trials;
};

}  // namespace leapfield
