// Handing data to other tools. Nothing here is collective.
#pragma once

#include "analysis/field_tables.hpp"
#include "analysis/histories.hpp"

namespace leapfield {

/// Every column of the histories. With several runs, the first columns say which run a row is from.
void export_csv(std::span<const HistoryGroup> groups, const std::filesystem::path& output);

/// The scalar observables with their fluctuations, in the json.gz format of pyerrors. Each has its name as
/// its tag. Those that could not be determined are left out.
void export_pyerrors(std::span<const HistoryGroup> groups, const std::filesystem::path& output);

/// All configurations of an ensemble in one array. Several ensembles each get a group.
void export_hdf5(std::span<SavedEnsemble> ensembles, const std::filesystem::path& output);

/// A time series for ParaView, whose values lie in `xdmf_companion(output)`. Of four dimensions, each time
/// slice is a step.
void export_xdmf(std::span<SavedEnsemble> ensembles, const std::filesystem::path& output);
std::filesystem::path xdmf_companion(const std::filesystem::path& output);

/// What `measure` found in each configuration, as HDF5. Several ensembles each get a group.
void save_tables(std::span<const SavedEnsemble> ensembles, std::span<const FieldTables> tables,
                 const std::filesystem::path& output);

}  // namespace leapfield
