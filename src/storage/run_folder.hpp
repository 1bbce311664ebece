// Where the files of a run lie.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lattice/range.hpp"

namespace leapfield {

struct RunFolder {
  std::filesystem::path path;

  std::filesystem::path history() const { return path / "history.h5"; }
  std::filesystem::path checkpoint() const { return path / "checkpoint.h5"; }
  std::filesystem::path previous_checkpoint() const { return path / "checkpoint.previous.h5"; }
  std::filesystem::path configurations() const { return path / "configurations"; }
  /// Files that are still being written.
  std::filesystem::path drafts() const { return path / ".drafts"; }
  std::filesystem::path lock() const { return path / ".lock"; }
  std::filesystem::path stop_file() const { return path / "STOP"; }

  /// A file is named after its first trajectory.
  std::filesystem::path configuration_file(Index first_trajectory) const;
  /// In the order of their trajectories.
  std::vector<std::filesystem::path> configuration_files() const;

  /// Makes the folder, and marks it as that of a run.
  void reserve() const;
  bool has_checkpoint() const;
  bool holds_run() const;
};

/// Queued runs have their folders before they begin.
enum class Unbegun { skipped, included };

/// The runs that each path is or holds at any depth, each once, with numbers in names sorted by value. A file
/// is passed on as it is. Throws InputError for a path that is missing or holds no run.
std::vector<std::filesystem::path> find_runs(const std::vector<std::string>& paths,
                                             Unbegun unbegun = Unbegun::skipped);

}  // namespace leapfield
