// The saved configurations that the user names, as ensembles: from runs, their files, or foreign arrays.
#pragma once

#include <variant>

#include "analysis/replicas.hpp"
#include "analysis/selection.hpp"
#include "storage/configurations.hpp"
#include "storage/foreign_array.hpp"

namespace leapfield {

/// What a foreign array does not say of itself.
struct ForeignFormat {
  Physics physics;
  std::string dataset;
  ComponentAxis axis = ComponentAxis::unknown;
};

/// The selected configurations of one run, file or array.
struct SavedPart {
  std::filesystem::path path;
  Rows rows;
  std::vector<Index> trajectories;  ///< of those rows
};

/// One chain. It has several parts if its files were named one by one.
struct SavedChain {
  Physics physics;
  std::optional<Provenance> provenance;  ///< empty for a foreign array
  std::vector<SavedPart> parts;
};

/// The replicas of one physics as one sequence of configurations. Keeps one file open at a time.
class SavedEnsemble {
 public:
  SavedEnsemble(std::vector<SavedChain> chains, std::optional<ForeignFormat> foreign);
  SavedEnsemble(SavedEnsemble&&) = default;

  const Physics& physics() const { return chains_.front().physics; }
  const std::vector<SavedChain>& chains() const { return chains_; }
  const Ensemble& ensemble() const { return ensemble_; }
  Index count() const { return std::ssize(trajectories_); }
  const std::vector<Index>& trajectories() const { return trajectories_; }
  /// Numbers in one configuration.
  Index values() const { return physics().action.components * volume_of(physics().size); }
  const std::filesystem::path& path_of(Index configuration) const;

  /// Configurations from `begin` that are best read at once: at least one, about `wanted`, at most `most`.
  Range batch_from(Index begin, Index wanted, Index most);
  /// One such batch, or a part of it, as [configuration, component, site]. Not collective.
  void read(Range batch, double* out);
  /// Collective over the field's geometry.
  void read(Index configuration, Field& field);
  void close() { open_.reset(); }

 private:
  struct Place {
    const SavedPart* part;
    Range configurations;
  };
  const Place& place_of(Index configuration) const;
  const Place& turn_to(Index configuration);

  std::vector<SavedChain> chains_;
  std::optional<ForeignFormat> foreign_;
  Ensemble ensemble_;
  std::vector<Index> trajectories_;
  std::vector<Place> places_;
  const SavedPart* open_part_ = nullptr;
  std::optional<std::variant<Configurations, ForeignArray>> open_;
};

/// With `foreign`, each path is such an array. A source without selected configurations is left out, with a
/// warning, so the result may be empty. Throws InputError if two chains share a random stream. Collective.
std::vector<SavedEnsemble> find_saved(const std::vector<std::string>& paths, const Selection& selection,
                                      const std::optional<ForeignFormat>& foreign,
                                      const Communicator& readers, std::vector<std::string>& warnings);

/// As `find_saved`, but throws InputError if there are none.
std::vector<SavedEnsemble> require_saved(const std::vector<std::string>& paths, const Selection& selection,
                                         const std::optional<ForeignFormat>& foreign,
                                         const Communicator& readers, std::vector<std::string>& warnings);

}  // namespace leapfield
