// Reading one file of configurations. A checkpoint is such a file too, with a single one.
#pragma once

#include "storage/checksum.hpp"
#include "storage/provenance.hpp"

namespace leapfield {

/// Where a rank's block of some configurations and components lies in phi [n, N, L0, ...].
h5::Box block_box(const Block& block, Range configurations, Range components);

/// Every read is checked against the checksums, and throws if it fails.
class ConfigurationFile {
 public:
  /// Not collective.
  explicit ConfigurationFile(const std::filesystem::path& path);

  const h5::File& file() const { return file_; }
  const Provenance& provenance() const { return provenance_; }
  Index count() const { return std::ssize(trajectories_); }
  const std::vector<Index>& trajectories() const { return trajectories_; }
  Checksum checksum(Index configuration) const { return checksums_[configuration]; }

  /// Whole configurations as [configuration, component, site]. Not collective.
  void read(Range configurations, double* out) const;
  /// The same, for each rank's block. Collective, and fails on all ranks.
  void read(Range configurations, const Block& block, const Communicator& readers, double* out) const;
  /// Each rank's block of one configuration. Collective over the field's geometry, and fails on all its
  /// ranks.
  void read(Index configuration, Field& field) const;

 private:
  void check(Index configuration, Checksum found) const;

  h5::File file_;
  Provenance provenance_;
  h5::Dataset phi_;
  std::vector<Index> trajectories_;
  std::vector<Index> checksums_;
};

/// Opens a file on every rank, or fails on all. Collective.
ConfigurationFile open_together(const std::filesystem::path& path, const Communicator& readers);

/// Fills `field` from one configuration of any dataset [n, N, L0, ...], and checks nothing. Fails as the
/// `read` of a field does.
void read_block(const h5::Dataset& phi, Index configuration, Field& field);

}  // namespace leapfield
