// What a run needs of memory, disk and ranks, and what this machine has.
#pragma once

#include "input/input.hpp"

namespace leapfield {

/// Of the rank with the largest block.
double memory_per_rank(const Input& input, ProcessGrid grid);
/// The node's memory, or less if a control group limits this process.
double node_memory();

/// For a whole run, with the drafts that exist at a checkpoint.
double disk_needed(const Input& input);
/// On the file system where `path` is or would be.
double disk_available(std::filesystem::path path);

/// The grid that a run takes on these ranks. Throws InputError if they do not fit the lattice.
ProcessGrid grid_for(const Input& input, int ranks);
/// The modelled time of one of its force evaluations on these ranks: infinite if they do not fit.
double force_time(const Input& input, int ranks);
/// A sentence, if this many ranks suit the lattice badly and another count is better. Throws InputError if
/// they do not fit it at all.
std::optional<std::string> grid_advice(const Input& input, int ranks);

/// As in "1.5 GB".
std::string readable_bytes(double bytes);

}  // namespace leapfield
