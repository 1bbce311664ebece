// Reading the saved configurations of a run as one sequence, whatever files they lie in.
#pragma once

#include <optional>

#include "storage/configuration_file.hpp"

namespace leapfield {

/// Keeps one file open at a time. Every read is checked against the checksums, and throws if it fails.
class Configurations {
 public:
  /// Takes a run's folder, or one file. Collective, so that all ranks see one moment of a run that is going.
  explicit Configurations(const std::filesystem::path& source,
                          const Communicator& readers = Communicator::self());

  const Provenance& provenance() const { return provenance_; }
  Index count() const { return std::ssize(trajectories_); }
  /// They ascend, though not evenly if run.save_every was changed on the way.
  const std::vector<Index>& trajectories() const { return trajectories_; }

  /// Whole configurations as [configuration, component, site]. Not collective.
  void read(Range configurations, double* out);
  /// Each rank's block of one configuration. Collective over the field's geometry.
  void read(Index configuration, Field& field);

 private:
  struct Part {
    std::filesystem::path path;
    Range configurations;
  };
  /// Opens the file that holds this configuration.
  const Part& turn_to(Index configuration);

  Provenance provenance_;
  std::vector<Part> parts_;
  std::vector<Index> trajectories_;
  std::optional<ConfigurationFile> open_;
};

}  // namespace leapfield
