// A Markov chain from its start, through warm-up, into production.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lattice/random.hpp"
#include "observables/summary.hpp"
#include "sampler/transition.hpp"
#include "tuning/request.hpp"

namespace leapfield {

/// One row of the history: a trajectory, and the field after it and the updates that follow it.
struct Row {
  Trajectory trajectory;
  Transition transition;
  Summary summary;
  /// Now and then a trajectory is also integrated forth and back. This is then how far from its start it
  /// ends, as a root mean square relative to how far it went.
  std::optional<double> reversibility;
};

/// All that depends on the ranks is collective. The geometry and the action must outlive the chain.
class Chain {
 public:
  /// Starts cold, at the uniform field of least action.
  Chain(const Geometry& geometry, const Action& action, const Request& request, RandomKey key);
  ~Chain();

  /// The present field. The reference lasts until the next `advance`.
  Field& field();
  /// Before the first `advance`: replaces the field by noise.
  void start_hot();
  /// Before the first `advance`: starts a new chain from what the caller has put in `field()`.
  void start_from_field();
  /// Before the first `advance`: carries on from `state()` and what the caller has put in `field()`. Throws
  /// InputError if the action is not the one that it had.
  void resume(const std::string& state);
  /// All that the chain's future depends on beside the field, as JSON. The same on every rank.
  std::string state() const;

  /// Makes the next trajectory. The reference lasts until the next call.
  const Row& advance();

  /// The phase of the next trajectory.
  Phase phase() const;
  /// Trajectories made so far.
  Index count(Phase phase) const;
  /// Fixed once the phase is production.
  const Recipe& recipe() const;
  /// The acceptance that the warm-up aims for.
  double target_acceptance() const;
  /// Warnings about the chain's health that have arisen since the last call, to be shown at once.
  std::vector<std::string> take_warnings();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Bytes that a chain needs at most for each site and component, beside those of its Fourier solver.
double chain_bytes_per_value(const Request& request);

}  // namespace leapfield
