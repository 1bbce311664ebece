// Molecular dynamics: carrying (φ, v) through the kicks and drifts of a schedule.
#pragma once

#include <memory>

#include "actions/action.hpp"
#include "sampler/integrator.hpp"
#include "sampler/metric.hpp"

namespace leapfield {

class Flow {
 public:
  virtual ~Flow() = default;

  /// Integrates from (start, velocity) to (phi, velocity), and returns the force evaluations spent.
  /// `start` is unchanged unless it is `phi`. `force_is_known` promises that it is where the last
  /// integration ended, or where `prepare` was last called. Collective.
  virtual Index integrate(const Schedule& schedule, Field& start, Field& phi, Field& velocity,
                          bool force_is_known) = 0;

  /// Evaluates the force at `phi`, if this flow keeps one. Collective.
  virtual void prepare(Field& phi) = 0;
};

/// Serves every recipe. The metric must be the recipe's, and it and the action must outlive the flow.
std::unique_ptr<Flow> make_general_flow(const Geometry& geometry, const Action& action, Metric& metric,
                                        const Recipe& recipe);

/// A faster flow for the identity mass matrix without splitting, which keeps no force and takes none at a
/// displaced field.
std::unique_ptr<Flow> make_stencil_flow(const Action& action);

}  // namespace leapfield
