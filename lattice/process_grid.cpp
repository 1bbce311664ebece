#include "lattice/process_grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>
#include <optional>

#include "lattice/input_error.hpp"

namespace leapfield {
namespace {

// A cluster of today, in nanoseconds. Only the ratios matter for the choice.
constexpr double kTimePerSite = 1.5;
constexpr double kTimePerMessage = 500;
constexpr double kTimePerByte = 0.25;

/// Rank 0 has the largest block, and the largest share of the transverse modes.
Index most_modes(const Block& block) {
  return block.size[1] * share(block.stride[1], block.grid[1], 0).size();
}

std::optional<ProcessGrid> best_grid(const LatticeSize& size, int ranks) {
  std::optional<ProcessGrid> best;
  const Index across = size.size() > 1 ? size[1] : 1;
  for (int columns = 1; columns <= std::min<Index>(ranks, across); ++columns) {
    const ProcessGrid grid{ranks / columns, columns};
    if (ranks % columns != 0 || grid[0] > size[0]) continue;
    if (!best || modelled_force_time(size, grid) < modelled_force_time(size, *best)) best = grid;
  }
  return best;
}

}  // namespace

Traffic halo_traffic(const LatticeSize& size, ProcessGrid grid) {
  const Block block(size, grid, 0);
  Traffic traffic;
  for (int axis = 0; axis < kCutAxes; ++axis) {
    if (!block.is_cut(axis)) continue;
    const Index face = block.volume / block.extent[axis];
    traffic.messages += 2;
    traffic.bytes += 2.0 * sizeof(double) * static_cast<double>(face);
  }
  return traffic;
}

Traffic solve_traffic(const LatticeSize& size, ProcessGrid grid, int real_bytes) {
  const Block block(size, grid, 0);
  const auto modes = static_cast<double>(most_modes(block));
  const auto pairs = static_cast<double>(divide_up(block.extent[0], 2));
  const auto to_others = [&](int axis) { return 1 - 1.0 / grid[axis]; };
  // The ring sends two end planes out and back; a cut axis 1 adds two transposes and two mirrored planes.
  const double ring = 4 * modes * to_others(0);
  const double transposes = pairs * (static_cast<double>(block.stride[0]) + modes) * to_others(1);
  const double mirrors = block.is_cut(1) ? 2 * modes : 0;
  return {.messages = 2.0 * (grid[0] - 1) + 2.0 * (grid[1] - 1) + (block.is_cut(1) ? 2 : 0),
          .bytes = 2 * real_bytes * (ring + transposes + mirrors)};
}

double modelled_force_time(const LatticeSize& size, ProcessGrid grid) {
  const Block block(size, grid, 0);
  const Traffic traffic = solve_traffic(size, grid, sizeof(float));
  const Index sites = std::max(block.volume, block.extent[0] * most_modes(block));
  return kTimePerSite * static_cast<double>(sites) + kTimePerMessage * traffic.messages +
         kTimePerByte * traffic.bytes;
}

ProcessGrid choose_grid(const LatticeSize& size, int ranks) {
  if (const auto grid = best_grid(size, ranks)) return *grid;
  auto fewer = static_cast<int>(std::min<Index>(ranks - 1, size[0] * (size.size() > 1 ? size[1] : 1)));
  while (!best_grid(size, fewer)) --fewer;
  throw InputError(fmt::format(
      "lattice.size = [{}] cannot be shared among {} ranks, since each needs at least one slice of the first "
      "two axes. Use {} ranks, or a larger lattice.",
      fmt::join(size, ", "), ranks, fewer));
}

}  // namespace leapfield
