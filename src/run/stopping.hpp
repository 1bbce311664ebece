// When to stop and when to checkpoint: signals, stop files and the clock, agreed among a run's ranks.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "lattice/communicator.hpp"

namespace leapfield {

/// Later ones override earlier ones.
enum class Stop { none, stop_file, walltime, user_signal, termination };

const char* describe(Stop stop);

/// From now on SIGUSR1 only asks for a stop. Call it first of all, since a scheduler may send it at any time.
void catch_user_signal();
/// The same for SIGTERM, SIGINT and SIGHUP.
void catch_termination();

double seconds_since_start();

/// What may end a command, over all the runs that it works through.
class StopConditions {
 public:
  /// Groups of ranks that work on different runs tell each other of a signal through `relay`, if it is given.
  StopConditions(std::optional<double> walltime, std::filesystem::path relay)
      : walltime_(walltime), relay_(std::move(relay)) {}

  /// This rank's own view. Only a root need look at `stop_files`, and at the relay.
  Stop check(const std::vector<std::filesystem::path>& stop_files) const;
  bool is_out_of_time(double now) const;
  /// Tells the other groups, if this stop concerns them.
  void pass_on(Stop stop) const;

  void allow_for_trajectories(double seconds) { longest_stretch_ = std::max(longest_stretch_, seconds); }
  void allow_for_checkpoint(double seconds) { longest_checkpoint_ = std::max(longest_checkpoint_, seconds); }

 private:
  std::optional<double> walltime_;
  std::filesystem::path relay_;
  double longest_stretch_ = 0;
  double longest_checkpoint_ = 0;
};

/// Paces one run. Trajectories are made in stretches, so that looking at the clock and asking the other ranks
/// cost next to nothing. All is collective, and gives the same on every rank.
class Pacer {
 public:
  Pacer(const Communicator& ranks, StopConditions& conditions, std::vector<std::filesystem::path> stop_files,
        double checkpoint_interval);

  /// Trajectories to make before the next `poll`.
  Index stretch() const { return stretch_; }
  /// For when trajectories may have become dearer.
  void shorten_stretch() { stretch_ = 1; }
  /// Call it before the first stretch, and after each.
  Stop poll();
  /// Seconds since the program's start, at the last call.
  double now() const { return now_; }

  double seconds_at_risk() const { return now_ - last_checkpoint_; }
  bool is_checkpoint_due() const { return seconds_at_risk() >= interval_; }
  /// Call it after each checkpoint, and after resuming from one.
  void checkpointed(double rewrite_seconds);

 private:
  Communicator ranks_;
  StopConditions& conditions_;
  std::vector<std::filesystem::path> stop_files_;
  double asked_interval_;
  double interval_;
  double now_;
  double last_checkpoint_;
  double next_look_at_files_ = 0;
  Index stretch_ = 1;
};

}  // namespace leapfield
