// The Hamiltonian system H = vᵀMv/2 + S(φ) that HMC and NUTS both sample with.
#pragma once

#include "observables/summary.hpp"
#include "sampler/flow.hpp"

namespace leapfield {

/// A field, with what is known of it.
struct Sample {
  Sample(const Geometry& geometry, int components) : phi(geometry, components) {}

  Field phi;
  Summary summary;
  CompensatedSum local_action;
  /// Whether the dynamics still holds the force at this field, from the trajectory that ended here.
  bool force_is_known = false;
};

/// This rank's part of H.
struct Energy {
  CompensatedSum kinetic;
  CompensatedSum action;
};

/// A ΔH above this means that the integration was unstable.
inline constexpr double kDivergence = 1000;

/// All but the accessors are collective. The geometry and the action must outlive it.
class Dynamics {
 public:
  Dynamics(const Geometry& geometry, const Action& action);

  /// Returns whether the forces have changed.
  bool configure(const Recipe& recipe);
  const Recipe& recipe() const { return recipe_; }
  Metric& metric() { return metric_; }

  /// Brings what is known of a sample up to date with its field.
  void survey(Sample& sample);
  /// Evaluates the force at the sample.
  void prepare(Sample& sample);

  /// Integrates from (start, velocity) to (end, velocity), and surveys the end, which may be the start.
  /// Returns the force evaluations spent.
  Index integrate(Course course, Sample& start, Sample& end, Field& velocity);

  /// H at (sample, velocity) less `initial`. Each rank takes its own difference first, so that this stays
  /// accurate however large H is. Anything that is not finite gives +∞.
  double energy_change(const Energy& initial, const Sample& sample, Field& velocity);

 private:
  const Geometry& geometry_;
  const Action& action_;
  Recipe recipe_;
  Metric metric_;
  Surveyor surveyor_;
  std::unique_ptr<Flow> flow_;
};

}  // namespace leapfield
