// Working through the runs of a study, side by side on groups of ranks where that is faster.
#pragma once

#include "run/session.hpp"

namespace leapfield {

/// Makes the runs of `study`, which is a part of `whole`. Checks them all before it writes anything.
/// The result is the same on all ranks: the weightiest reason for which a run stopped, and all trajectories
/// made. Collective.
SessionResult run_study(const Study& study, const Study& whole, const Communicator& world,
                        const RecipeListener& show_recipe);

}  // namespace leapfield
