// How `status` and `run` show where runs stand.
#pragma once

#include "cli/output.hpp"
#include "run/status.hpp"

namespace leapfield {

/// One line for each run, under a heading.
std::string status_table(const std::vector<Status>& runs);
/// `trajectories` and `complete` over all runs, and `runs`. A single run's members stand at the top too.
Json status_json(const std::vector<Status>& runs);

}  // namespace leapfield
