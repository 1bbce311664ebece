// The lock that keeps a second job off a run. The system frees it when its holder dies.
#pragma once

#include <optional>

#include "storage/descriptor.hpp"
#include "storage/run_folder.hpp"

namespace leapfield {

/// How far a job has come, which is ahead of its checkpoint.
struct Heartbeat {
  Index warmup = 0;
  Index trajectories = 0;
  Index target = 0;
  double rate = 0;  ///< trajectories a second, after the warm-up
};

class RunLock {
 public:
  /// Throws FileError if another job holds the run.
  explicit RunLock(const RunFolder& folder);

  /// False on a file system that has no locks.
  bool is_enforced() const { return is_enforced_; }
  void announce(const Heartbeat& heartbeat) const;

 private:
  Descriptor file_;
  bool is_enforced_ = true;
};

/// What the job that holds the run last announced; nothing if no job holds it. Takes no lock.
std::optional<Heartbeat> running_job(const RunFolder& folder);

}  // namespace leapfield
