// Handing a job to the scheduler.
#pragma once

#include "run/job_script.hpp"

namespace leapfield {

/// Keeps the script, and runs sbatch or qsub on it from its folder. Returns what that printed. Throws if it
/// failed.
std::string submit_job(const Job& job, const std::string& scheduler);

}  // namespace leapfield
