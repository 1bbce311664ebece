// One iteration of the Markov chain: a trajectory, and the updates that follow it.
#pragma once

#include <optional>

#include "sampler/cluster/swendsen_wang.hpp"
#include "sampler/hmc.hpp"
#include "sampler/local/local_sweep.hpp"
#include "sampler/nuts.hpp"

namespace leapfield {

/// All but the accessors are collective. The geometry and the action must outlive it.
class Sampler {
 public:
  Sampler(const Geometry& geometry, const Action& action, RandomKey key);

  Sample& sample() { return sample_; }
  /// Call this after writing to the sample's field.
  void survey() { dynamics_.survey(sample_); }
  /// Makes the force at the sample known, as it is after an accepted trajectory.
  void prepare() { dynamics_.prepare(sample_); }

  /// What the local sweeps propose. If empty, the next sweep fits one to the field.
  std::optional<SweepShape>& sweep_shape() { return sweep_shape_; }

  void configure(const Recipe& recipe);
  /// For `leniency`, see Hmc::update.
  Transition iterate(Trajectory id, double leniency = 1);
  double irreversibility(Trajectory id) { return hmc_.irreversibility(sample_, id); }

 private:
  void update_clusters(const Recipe& recipe, Trajectory id);

  const Geometry& geometry_;
  const Action& action_;
  RandomKey key_;
  Sample sample_;
  Dynamics dynamics_;
  Hmc hmc_;
  std::optional<Nuts> nuts_;
  std::optional<SwendsenWang> clusters_;
  std::optional<LocalSweep> sweeps_;
  std::optional<SweepShape> sweep_shape_;
};

}  // namespace leapfield
