// One command's work on one run: from its start or its checkpoint, until it is complete or must stop.
#pragma once

#include <functional>

#include "run/stopping.hpp"
#include "storage/provenance.hpp"

namespace leapfield {

struct SessionResult {
  Stop stop = Stop::none;  ///< none if the run is complete
  Index made = 0;          ///< trajectories, those of the warm-up included
};

/// Is shown the recipe when production begins or resumes. Called on every rank.
using RecipeListener = std::function<void(const Provenance&)>;

/// `scan` is the folder of the scan that the run is a point of, or empty. Collective.
SessionResult run_session(const Input& input, const std::filesystem::path& scan, const Communicator& ranks,
                          StopConditions& conditions, const RecipeListener& show_recipe);

}  // namespace leapfield
