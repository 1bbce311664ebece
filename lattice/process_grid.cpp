#include "lattice/process_grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "lattice/aligned_array.hpp"
#include "lattice/input_error.hpp"

namespace leapfield {
namespace {

// A cluster of today, in nanoseconds. Only the ratios matter for the choice.
constexpr double kTimePerSolvedSite = 1.5;
constexpr double kTimePerStencilSite = 0.5;
constexpr double kTimePerMessage = 500;
constexpr double kTimePerByte = 0.25;

// Rank 0 is the busiest: it has the largest block, and the largest share of everything else. An all-to-all
// costs a message to every other rank, even an empty one.

/// The wave numbers along axes 2 and 3 that rank 0 holds.
Index most_columns(const Block& block) { return divide_up(block.stride[1], block.grid[1]); }
Index most_modes(const Block& block) { return block.size[1] * most_columns(block); }

Traffic counted(Index messages, Index bytes) {
  return {static_cast<double>(messages), static_cast<double>(bytes)};
}

/// A rank sends its two end planes to the owners of their cache lines, and returns every rank's part of
/// the lines that it owns.
Traffic ring_traffic(const Block& block, Index complex_bytes) {
  const Index ranks = block.grid[0];
  const Index lines = divide_up(most_modes(block) * complex_bytes, kCacheLine);
  const Index owned = divide_up(lines, ranks);
  return counted(2 * (ranks - 1), 2 * kCacheLine * (lines - owned + owned * (ranks - 1)));
}

/// Among the ranks along axis 1, rows go out for columns and back.
Traffic transposition_traffic(const Block& block, Index complex_bytes) {
  const Index ranks = block.grid[1];
  const Index held = most_columns(block);
  const Index values = block.extent[1] * (block.stride[1] - held) + (block.size[1] - block.extent[1]) * held;
  return counted(2 * (ranks - 1), divide_up(block.extent[0], 2) * values * complex_bytes);
}

/// The images at −k of an end plane. An estimate: they lie on about two other ranks, and a few at home.
Traffic mirror_traffic(const Block& block, Index complex_bytes) {
  const Index others = std::min<Index>({2, block.grid[1] - 1, most_columns(block), block.stride[1] - 1});
  return counted(others, others > 0 ? most_modes(block) * complex_bytes : 0);
}

/// With one recurrence along axis 0. A solve has two, which share all but the mirror.
Traffic one_way_traffic(const Block& block, Index complex_bytes) {
  return ring_traffic(block, complex_bytes) + transposition_traffic(block, complex_bytes) +
         mirror_traffic(block, complex_bytes);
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
  const Index complex_bytes = 2 * Index{real_bytes};
  return one_way_traffic(block, complex_bytes) + mirror_traffic(block, complex_bytes);
}

Traffic colour_traffic(const LatticeSize& size, ProcessGrid grid) {
  return one_way_traffic(Block(size, grid, 0), 2 * sizeof(double));
}

double solver_bytes(const LatticeSize& size, ProcessGrid grid) {
  // A mode has 15 complex numbers in each precision, and its place in two lists. On a block of few slices,
  // these outweigh the fields.
  constexpr double kBytesPerMode = 15 * 2 * (sizeof(float) + sizeof(double)) + 2 * sizeof(int);
  const Block block(size, grid, 0);
  const auto modes = static_cast<double>(most_modes(block));
  const double per_pair = modes + static_cast<double>(block.is_cut(1) ? block.stride[0] : 0);
  return kBytesPerMode * modes +
         2 * sizeof(double) * static_cast<double>(divide_up(block.extent[0], 2)) * per_pair;
}

double modelled_time(ForceKind kind, Index sites, Traffic traffic) {
  return (kind == ForceKind::solve ? kTimePerSolvedSite : kTimePerStencilSite) * static_cast<double>(sites) +
         kTimePerMessage * traffic.messages + kTimePerByte * traffic.bytes;
}

double modelled_force_time(const LatticeSize& size, ProcessGrid grid, ForceKind kind) {
  const Block block(size, grid, 0);
  if (kind == ForceKind::stencil) return modelled_time(kind, block.volume, halo_traffic(size, grid));
  // An unpaired slice takes as long to transform as a pair.
  const Index slices = round_up(block.extent[0], 2);
  return modelled_time(kind, slices * std::max(block.stride[0], most_modes(block)),
                       solve_traffic(size, grid, sizeof(float)));
}

std::optional<ProcessGrid> best_grid(const LatticeSize& size, int ranks, ForceKind kind) {
  const Index across = size.size() > 1 ? size[1] : 1;
  std::optional<std::pair<double, ProcessGrid>> best;
  for (int factor = 1; factor <= ranks / factor; ++factor) {
    if (ranks % factor != 0) continue;
    for (const ProcessGrid grid : {ProcessGrid{ranks / factor, factor}, {factor, ranks / factor}}) {
      if (grid[0] > size[0] || grid[1] > across) continue;
      // Of two equal grids, that with more ranks along axis 0 has fewer strided faces.
      const double time = modelled_force_time(size, grid, kind);
      if (!best || std::pair(time, grid[1]) < std::pair(best->first, best->second[1])) best = {time, grid};
    }
  }
  return best ? std::optional(best->second) : std::nullopt;
}

ProcessGrid choose_grid(const LatticeSize& size, int ranks, ForceKind kind) {
  if (const auto grid = best_grid(size, ranks, kind)) return *grid;
  auto fewer = static_cast<int>(std::min<Index>(ranks - 1, size[0] * (size.size() > 1 ? size[1] : 1)));
  while (!best_grid(size, fewer, kind)) --fewer;
  throw InputError(fmt::format(
      "lattice.size = [{}] cannot be shared among {} ranks, since each needs at least one slice of the first "
      "two axes. Use {} ranks, or a larger lattice.",
      fmt::join(size, ", "), ranks, fewer));
}

}  // namespace leapfield
