// The histories of the runs that the user names, as ensembles.
#pragma once

#include "analysis/replicas.hpp"
#include "analysis/selection.hpp"
#include "storage/history.hpp"

namespace leapfield {

/// A run's history, of which some rows are selected. It is opened only when needed, since a scan may hold
/// more runs than a process may hold files.
struct SelectedHistory {
  std::filesystem::path path;
  Physics physics;
  RandomKey key;
  Rows rows;

  /// The selected rows of a column of `history`, which is this one opened. Checks the column's checksum.
  std::vector<double> column(const History& history, std::string_view name) const;
};

/// Replicas of one physics.
using HistoryGroup = std::vector<SelectedHistory>;

/// Takes runs, history files and folders of runs. A run without selected rows is left out, with a warning.
/// Throws InputError if none is left, or if two share a random stream. Not collective.
std::vector<HistoryGroup> find_histories(const std::vector<std::string>& paths, const Selection& selection,
                                         std::vector<std::string>& warnings);

Samples read_samples(const HistoryGroup& group);

}  // namespace leapfield
