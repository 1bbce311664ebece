// Sharing the runs of a study among jobs, and among the ranks of a job.
#pragma once

#include <limits>

#include "input/input.hpp"

namespace leapfield {

/// Which ranks make a run: `ranks` consecutive ones, the `group`th such.
struct Placement {
  int ranks;
  int group;
};

/// A single run gets all ranks; those of a scan get the count with which all end soonest. A rank may use
/// `memory` bytes. Which runs are finished plays no part, so that a resume changes no bit. Throws InputError
/// if a lattice does not fit.
std::vector<Placement> place_points(const Study& study, int ranks,
                                    double memory = std::numeric_limits<double>::infinity());

/// Keeps the points `part`, `part + parts`, ..., counted from 1.
Study part_of(Study study, Index part, Index parts);

/// Makes the folders of the runs, so that `status` knows of those that have not begun.
void reserve_folders(const Study& study);

/// The value of --ranks. Throws InputError.
int checked_ranks(Index ranks);

}  // namespace leapfield
