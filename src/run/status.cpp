#include "run/status.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace leapfield {

Index Status::target() const {
  if (job && job->target > 0) return job->target;
  return provenance ? provenance->input.run.trajectories : 0;
}

Index Status::made() const { return std::max(checkpoint.commit.trajectories, job ? job->trajectories : 0); }

bool Status::is_complete() const {
  return provenance && provenance->recipe && checkpoint.commit.trajectories >= target();
}

std::string Status::state() const {
  if (is_complete()) return "complete";
  if (job) return made() > 0 ? "running" : "warming up";
  if (provenance) return "stopped";
  return damage ? "unreadable" : "not begun";
}

double Status::acceptance() const {
  const Index trajectories = checkpoint.commit.trajectories;
  return trajectories > 0 ? checkpoint.tally.accepted / static_cast<double>(trajectories) : std::nan("");
}

double Status::rate() const {
  if (job && job->rate > 0) return job->rate;
  return checkpoint.tally.rate > 0 ? checkpoint.tally.rate : std::nan("");
}

double Status::seconds_left() const {
  return is_complete() ? 0 : static_cast<double>(std::max<Index>(0, target() - made())) / rate();
}

std::vector<std::string> Status::concerns() const {
  constexpr Index kLongStandstill = 100;
  const Tally& tally = checkpoint.tally;
  std::vector<std::string> found;
  if (damage) found.emplace_back("damaged checkpoint");
  if (const Index still = checkpoint.commit.trajectories - tally.last_move; still >= kLongStandstill) {
    found.push_back(fmt::format("stuck for {} trajectories", still));
  }
  if (tally.divergences > 0) found.push_back(fmt::format("divergences: {}", tally.divergences));
  if (!tally.warnings.empty())
    found.push_back(fmt::format("warnings: {}", std::ranges::count(tally.warnings, '\n')));
  return found;
}

Status read_status(const std::filesystem::path& run) {
  const RunFolder folder{run};
  Status status{.path = run};
  try {
    status.job = running_job(folder);
    if (!folder.holds_run() || (status.job && !folder.has_checkpoint())) return status;
    status.damage = with_checkpoint(folder, Communicator::self(),
                                    [&](const ConfigurationFile& file, const Checkpoint& found) {
                                      status.provenance = file.provenance();
                                      status.checkpoint = found;
                                    });
  } catch (const std::runtime_error& error) {
    status.damage = error.what();
  }
  return status;
}

}  // namespace leapfield
