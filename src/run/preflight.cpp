#include "run/preflight.hpp"

#include <fmt/format.h>

#include "run/resources.hpp"
#include "run/start.hpp"

namespace leapfield {
namespace {

double further_disk(const Input& input) {
  const std::optional<Commit> commit = check_output(input);
  if (!commit) return disk_needed(input);
  Input stored = input;
  stored.run.trajectories = std::min(commit->trajectories, input.run.trajectories);
  return disk_needed(input) - disk_needed(stored);
}

}  // namespace

std::vector<std::string> check_study(const Study& study, int ranks) {
  std::vector<std::string> warnings;
  // The runs of a scan are given counts of ranks that suit them.
  if (const auto advice = study.is_scan ? std::nullopt : grid_advice(study.points.front(), ranks))
    warnings.push_back(*advice);
  double needed = 0;
  for (const Input& input : study.points) needed += further_disk(input);
  if (const double available = disk_available(study.output); needed > available) {
    warnings.push_back(
        fmt::format("this needs about {} more of disk, and {} is free. Raise run.save_every, or make room.",
                    readable_bytes(needed), readable_bytes(available)));
  }
  return warnings;
}

}  // namespace leapfield
