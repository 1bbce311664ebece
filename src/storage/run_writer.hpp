// Writing a run so that a kill at any instant leaves its last checkpoint, and all before it, whole.
#pragma once

#include "storage/configuration_writer.hpp"
#include "storage/history_writer.hpp"

namespace leapfield {

/// The caller holds the run's lock. All is collective. The geometry and the provenance must outlive it.
class RunWriter {
 public:
  /// Carries on from `commit`, which is empty for a new run.
  RunWriter(RunFolder folder, const Geometry& geometry, const Provenance& provenance, const Commit& commit);
  ~RunWriter();

  /// Checks the history against the commit, and drops what lies past it. Returns whether there was any such
  /// thing, in which case a `commit` must follow at once.
  bool recover();

  /// Records a trajectory, and the field after it if that is to be kept.
  void record(const Row& row, const Field& field);
  /// Publishes the new configurations, then the history, then the checkpoint, and keeps the one before.
  void commit(const Field& field, const Tally& tally, const std::string& chain_state);

  const Commit& committed() const { return commit_; }
  /// What the next commit will cost this rank in copying what is already stored.
  double rewrite_seconds() const;

 private:
  /// The last file of configurations, opened on every rank.
  std::optional<ConfigurationFile> last_file() const;
  void begin_configurations(Index first_trajectory);
  void keep_previous_checkpoint() const;

  RunFolder folder_;
  const Geometry& geometry_;
  const Provenance& provenance_;
  Commit commit_;
  std::optional<HistoryWriter> history_;  // on the root
  std::optional<ConfigurationWriter> configurations_;
  std::filesystem::path configurations_target_;
  Index next_saved_;  // the next trajectory whose field is kept
  Index newly_saved_ = 0;
  double top_up_seconds_ = 0;
};

}  // namespace leapfield
