#include "run/study_runner.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <map>
#include <random>
#include <thread>

#include "run/placement.hpp"
#include "run/preflight.hpp"
#include "run/progress_display.hpp"
#include "run/resources.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

namespace fs = std::filesystem;

/// Leaves the core to others, where MPI would spin. Passes on a signal that only this idle rank gets.
Stop wait_for_all(const Communicator& world, const StopConditions& conditions) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(world.handle(), &request);
  Stop signal = Stop::none;
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) {
    if (signal == Stop::none) conditions.pass_on(signal = conditions.check({}));
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return signal;
}

}  // namespace

SessionResult run_study(const Study& study, const Study& whole, const Communicator& world,
                        const RecipeListener& show_recipe) {
  catch_termination();
  const double memory = -world.max(-node_memory() / world.node().size());
  const std::vector<Placement> placements = place_points(study, world.size(), memory);
  on_root(world, [&] {
    ProgressDisplay display(true, "");
    for (const std::string& warning : check_study(study, world.size())) display.warn(warning);
    if (whole.is_scan) reserve_folders(whole);
  });

  std::map<int, Communicator> groups;  // by size
  for (const auto& [size, group] : placements) {
    if (!groups.contains(size))
      groups.emplace(size, size == world.size() ? world : world.split(world.rank() / size));
  }
  const fs::path relay = from_root(world, [&]() -> std::string {
    if (groups.begin()->first == world.size()) return "";
    return study.output / fmt::format(".stop-{:x}", std::random_device()());
  });
  StopConditions conditions(study.points.front().run.walltime, relay);

  SessionResult total;
  for (std::size_t i = 0; i < placements.size(); ++i) {
    const auto& [size, group] = placements[i];
    if (world.rank() / size != group) continue;
    const Communicator& ranks = groups.at(size);
    const SessionResult result =
        run_session(study.points[i], study.is_scan ? study.output : "", ranks, conditions, show_recipe);
    total.stop = std::max(total.stop, result.stop);
    if (ranks.is_root()) total.made += result.made;
  }
  const Stop late = relay.empty() ? Stop::none : wait_for_all(world, conditions);
  total.made = static_cast<Index>(world.sum(static_cast<double>(total.made)));
  if (world.any(total.stop != Stop::none)) {
    total.stop = static_cast<Stop>(static_cast<int>(world.max(static_cast<int>(std::max(total.stop, late)))));
  }
  if (!relay.empty() && world.is_root()) std::remove(relay.c_str());
  return total;
}

}  // namespace leapfield
