// What a checkpoint holds beside its field: how much of the run it commits, and how that went.
#pragma once

#include <optional>

#include "storage/configuration_file.hpp"
#include "storage/run_folder.hpp"

namespace leapfield {

/// The part of a run's files that a checkpoint vouches for. A resume discards whatever lies past it.
struct Commit {
  Index warmup = 0;
  Index trajectories = 0;
  Index history_checksum = 0;  ///< the sum of those of all columns, over these rows
  Index configurations = 0;
  Index configurations_checksum = 0;  ///< the sum of those of all saved configurations

  Index rows(Phase phase) const { return phase == Phase::warmup ? warmup : trajectories; }
};

/// Running totals, from which `status` reports without reading the history.
struct Tally {
  double accepted = 0;  ///< production trajectories; under NUTS, the sum of the acceptance statistic
  Index divergences = 0;
  Index last_move = 0;  ///< the last production trajectory that was accepted
  double worst_reversibility = 0;
  double rate = 0;       ///< production trajectories a second, in the last job that made any
  std::string warnings;  ///< the first few, one a line
};

struct Checkpoint {
  Commit commit;
  Tally tally;
  std::string chain_state;
};

Checkpoint read_checkpoint(const h5::File& file);
void write_checkpoint(h5::File& file, const Checkpoint& checkpoint);

/// Calls `use` with the run's checkpoint or, if that is missing or either throws, with the one before.
/// Returns what was wrong with the first, if anything. Throws FileError if neither will do. Collective; `use`
/// must fail on all ranks or none. An InputError is passed on.
std::optional<std::string> with_checkpoint(
    const RunFolder& folder, const Communicator& readers,
    const std::function<void(const ConfigurationFile&, const Checkpoint&)>& use);

}  // namespace leapfield
