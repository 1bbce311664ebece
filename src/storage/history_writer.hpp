// Writing history.h5. One rank does it alone.
#pragma once

#include "storage/checkpoint.hpp"
#include "storage/draft.hpp"
#include "storage/history.hpp"
#include "tuning/chain.hpp"

namespace leapfield {

/// Rows go through a buffer into a draft, which begins as a copy of the committed rows.
class HistoryWriter {
 public:
  /// `provenance` must outlive it, and is stored as it is at each `finish`.
  HistoryWriter(RunFolder folder, const Provenance& provenance, const Commit& commit);

  void append(const Row& row);
  /// Begins the draft now, which checks the committed rows, rather than when it is first needed.
  void begin();
  /// Puts the draft on the disk, and its rows into `commit`.
  void finish(Commit& commit);
  void publish();

  /// What a copy of the committed rows takes, at the pace of the last one. 0 while they are few.
  double rewrite_seconds() const {
    return seconds_per_row_ * static_cast<double>(committed_.warmup + committed_.trajectories);
  }

 private:
  struct Table {
    Index rows = 0;
    std::vector<h5::Dataset> datasets;
    std::array<Checksum, kColumns.size()> checksums{};
  };

  void create_table(Phase phase);
  void copy_committed_rows();
  template <class T>
  void write(Phase phase, std::size_t column, Range rows, std::span<const T> values);
  void flush();
  Checksum total_checksum() const;

  RunFolder folder_;
  const Provenance& provenance_;
  int components_;
  Commit committed_;
  std::optional<Draft> draft_;
  std::array<Table, 2> tables_;  // by phase
  double seconds_per_row_ = 0;

  Index capacity_;  // of the buffers, in rows
  Index stride_;    // from one column of a buffer to the next
  Index buffered_ = 0;
  Phase buffered_phase_ = Phase::warmup;
  AlignedArray<Index> integers_;
  AlignedArray<double> reals_;
};

}  // namespace leapfield
