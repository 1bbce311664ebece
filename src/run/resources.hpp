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

/// A sentence, if this many ranks suit the lattice badly and a nearby count is better. Throws InputError if
/// they do not fit it at all.
std::optional<std::string> grid_advice(const LatticeSize& size, int ranks);
/// The process grid, if these ranks fit the lattice.
std::optional<ProcessGrid> fitting_grid(const LatticeSize& size, int ranks);

/// As in "1.5 GB".
std::string readable_bytes(double bytes);

}  // namespace leapfield
