// The warm-up: it brings a field to equilibrium, and chooses whatever the request leaves open.
#pragma once

#include "sampler/dynamics.hpp"
#include "sampler/transition.hpp"
#include "tuning/strategy.hpp"
#include "tuning/warmup_state.hpp"

namespace leapfield {

/// Decides from ΔH and the observables alone, which all ranks share, so all decide alike.
class Warmup {
 public:
  Warmup(const Geometry& geometry, const Action& action, const Request& request);

  const WarmupState& state() const { return state_; }
  void restore(const WarmupState& state) { state_ = state; }

  bool is_done() const { return state_.stage == WarmupStage::done; }
  /// For the next trajectory; once done, for all of production.
  Recipe recipe() const;

  /// Takes in a trajectory made with `recipe()` and the state's leniency. Collective.
  void observe(const Transition& transition, const Sample& sample);

 private:
  void adapt_step(double acceptance);
  void set_step(double step_size);
  double cap() const;
  ErrorLaw law() const;

  void begin(WarmupStage stage, Index automatic_length, double share);
  void begin_next();
  void adopt(Recipe recipe);
  void end_relaxation();
  void end_survey();
  void end_trial();
  void begin_adaptation();
  void end_adaptation();
  void end_confirmation();
  void finish();

  const Geometry& geometry_;
  const Action& action_;
  Strategy strategy_;
  WarmupState state_;
};

}  // namespace leapfield
