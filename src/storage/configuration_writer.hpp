// Writing one file of configurations, each rank its own block.
#pragma once

#include "storage/configuration_file.hpp"
#include "storage/draft.hpp"

namespace leapfield {

/// Large fields are written from where they lie, and small ones in batches. All is collective.
class ConfigurationWriter {
 public:
  /// The file is laid out for `expected` configurations, but takes any number.
  ConfigurationWriter(const std::filesystem::path& draft, const Geometry& geometry,
                      const Provenance& provenance, Index expected);

  /// Before any `append`: takes over the first `count` configurations of another file.
  void copy(const ConfigurationFile& source, Index count);
  void append(Index trajectory, const Field& field);

  Draft& draft() { return draft_; }
  /// Writes what is left, and finishes the draft.
  void finish();
  /// After `finish`: the sum of the checksums of the appended configurations.
  Checksum appended_checksum() const { return appended_checksum_; }

 private:
  /// The list `trajectory` or `checksum`, with its own checksum.
  struct List {
    h5::Dataset dataset;
    Checksum checksum = 0;
  };

  /// Makes room in the file for the pending configurations, writes their lists, and says where they go.
  Range add_pending();
  void flush();

  const Geometry& geometry_;
  int components_;
  Index values_;  // of this rank, in one configuration
  Index batch_;   // configurations in a chunk of the file
  Draft draft_;
  h5::Dataset phi_;
  List trajectories_;
  List checksums_;
  Index written_ = 0;
  Checksum appended_checksum_ = 0;

  std::vector<Index> pending_trajectories_;
  std::vector<Checksum> pending_checksums_;
  std::vector<double> pending_values_;
};

}  // namespace leapfield
