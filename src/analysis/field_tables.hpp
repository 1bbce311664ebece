// Streaming saved configurations through the observables, on all ranks and threads.
#pragma once

#include "analysis/saved_fields.hpp"
#include "observables/measurer.hpp"
#include "statistics/bins.hpp"

namespace leapfield {

struct StreamOptions {
  bool all_momenta = false;
  /// Keeps the spectra of each configuration, as far as memory allows, rather than of a few thousand bins.
  bool unbinned = false;
  /// Cuts every configuration among the ranks, as is done anyway for large ones.
  bool split = false;
};

/// Row-major tables. Whole configurations give the same bits on any number of ranks and threads.
struct FieldTables {
  ScalarLayout scalar_layout;
  SpectrumLayout spectrum_layout;
  Bins bins;
  std::vector<double> scalars;  ///< a row for each configuration
  std::vector<double> spectra;  ///< a row for each bin: the sum over its configurations

  std::vector<double> scalar_column(Index column) const;
};

/// Whether each configuration is cut among the ranks, rather than given whole to one.
bool is_split(const SavedEnsemble& saved, const StreamOptions& options, const Communicator& world);

/// Holds at most 64 MB of fields, or one configuration. Only the root gets the tables' rows. Collective.
FieldTables measure_fields(SavedEnsemble& saved, const StreamOptions& options, const Communicator& world);

}  // namespace leapfield
