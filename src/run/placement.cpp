#include "run/placement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "lattice/input_error.hpp"
#include "lattice/process_grid.hpp"
#include "run/resources.hpp"
#include "storage/run_folder.hpp"

namespace leapfield {
namespace {

void require_memory(const Input& input, int ranks, double memory) {
  const double needed = memory_per_rank(input, grid_for(input, ranks));
  if (needed <= memory) return;
  throw InputError(
      fmt::format("lattice.size = [{}] needs {} of memory on each of {} ranks, and there is {}. Use more "
                  "nodes, or a smaller lattice.",
                  fmt::join(input.size, ", "), readable_bytes(needed), ranks, readable_bytes(memory)));
}

/// The ranks that each of `points` runs like this one should get, for all to end soonest.
int ranks_per_point(const Input& input, Index points, int ranks, double memory) {
  int best = 0;
  double least = 0;
  for (int size = 1; size <= ranks; ++size) {
    if (!best_grid(input.size, size) || memory_per_rank(input, grid_for(input, size)) > memory) continue;
    const double time = static_cast<double>(divide_up(points, ranks / size)) * force_time(input, size);
    if (best != 0 && time >= least) continue;
    best = size;
    least = time;
  }
  if (best == 0) require_memory(input, ranks, memory);
  return best;
}

}  // namespace

std::vector<Placement> place_points(const Study& study, int ranks, double memory) {
  if (!study.is_scan) {
    require_memory(study.points.front(), ranks, memory);
    return {{ranks, 0}};
  }
  using Shape = std::pair<LatticeSize, int>;
  const auto shape_of = [](const Input& input) { return Shape(input.size, input.action.components); };
  std::map<Shape, Index> alike;
  for (const Input& input : study.points) ++alike[shape_of(input)];
  std::map<Shape, int> group_sizes;
  std::map<int, int> placed;  // by group size
  std::vector<Placement> placements;
  for (const Input& input : study.points) {
    int& size = group_sizes[shape_of(input)];
    if (size == 0) size = ranks_per_point(input, alike[shape_of(input)], ranks, memory);
    placements.push_back({size, placed[size]++ % (ranks / size)});
  }
  return placements;
}

Study part_of(Study study, Index part, Index parts) {
  std::vector<Input> kept;
  for (Index i = part - 1; i < std::ssize(study.points); i += parts) kept.push_back(study.points[i]);
  study.points = kept;
  return study;
}

void reserve_folders(const Study& study) {
  for (const Input& input : study.points) RunFolder{*input.run.output}.reserve();
}

int checked_ranks(Index ranks) {
  constexpr Index kMostRanks = 100'000;
  if (ranks < 1 || ranks > kMostRanks)
    throw InputError(fmt::format("--ranks must be from 1 to {}.", kMostRanks));
  return static_cast<int>(ranks);
}

}  // namespace leapfield
