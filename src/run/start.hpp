// How a chain begins: anew, or from its checkpoint.
#pragma once

#include <memory>

#include "storage/checkpoint.hpp"
#include "tuning/chain.hpp"

namespace leapfield {

/// A chain that is ready for its next trajectory, and what is stored about it.
struct Beginning {
  std::unique_ptr<Chain> chain;
  Provenance provenance;
  Checkpoint checkpoint;
  /// Why the last checkpoint was passed over for the one before.
  std::optional<std::string> damage;
  Index stored_target = 0;  ///< run.trajectories, as the checkpoint has it
};

/// Both are collective. The geometry and the action must outlive the chain.
Beginning begin_chain(const Input& input, const Geometry& geometry, const Action& action);
Beginning resume_chain(const Input& input, const Geometry& geometry, const Action& action);

/// What run.output has committed, or nothing if a run would begin there. Throws InputError if the input does
/// not fit that run or, for a new one, its run.start. Writes nothing. Not collective.
std::optional<Commit> check_output(const Input& input);

}  // namespace leapfield
