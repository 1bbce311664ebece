// Where a run stands, from its checkpoint and its lock alone.
#pragma once

#include "storage/checkpoint.hpp"
#include "storage/run_lock.hpp"

namespace leapfield {

struct Status {
  std::filesystem::path path;
  /// Nothing if the run has not begun, or cannot be read.
  std::optional<Provenance> provenance;
  Checkpoint checkpoint;
  std::optional<Heartbeat> job;  ///< if one is writing the run
  std::optional<std::string> damage;

  Index target() const;
  /// Trajectories made, committed or not.
  Index made() const;
  bool is_complete() const;
  /// "complete", "running", "warming up", "stopped", "not begun" or "unreadable".
  std::string state() const;
  /// These are NaN where nothing is known yet.
  double acceptance() const;
  double rate() const;
  double seconds_left() const;
  /// A few words on each thing that is amiss.
  std::vector<std::string> concerns() const;
};

/// Throws nothing about the run's files, and disturbs no job. Not collective.
Status read_status(const std::filesystem::path& run);

}  // namespace leapfield
