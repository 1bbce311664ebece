#include "lattice/process_grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numbers>
#include <utility>

#include "lattice/fourier/ring.hpp"
#include "lattice/fourier/spectrum.hpp"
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

/// The share of rank 0's lines of modes that outlast `slices` slices if μ² = 0. An estimate from above: it
/// takes the box around the low momenta, widened by a line at each side.
template <class Real>
double lasting_share(const Block& block, Index slices) {
  if (slices == 0) return 1;
  const double rate = -std::log(Decay<Real>::kNegligible) / static_cast<double>(slices);
  const double of_axis = std::asin(std::min(1.0, std::sinh(rate / 2))) / (std::numbers::pi / 2);
  double share = 1;
  for (int axis = block.dimensions - 1; axis > 0; --axis) {
    const double margin = axis + 1 == block.dimensions ? 2 * Decay<Real>::kLine : 1;
    if (axis == 1) share = std::min(1.0, share * block.grid[1]);
    share *= std::min(1.0, of_axis + margin / static_cast<double>(block.size[axis]));
  }
  return share;
}

/// Of one way around the ring.
template <class Real>
Traffic ring_traffic(const Block& block) {
  const auto lines = static_cast<double>(divide_up(Spectrum(block).modes(), Decay<Real>::kLine));
  const std::vector<int> windows = ring_windows(ring_ranks(block));
  Traffic traffic;
  for (const int window : std::span(windows).first(windows.size() - 1)) {
    const double share = lasting_share<Real>(block, (window - 1) * (block.size[0] / ring_ranks(block)));
    traffic = traffic + Traffic{1, kCacheLine * std::ceil(lines * share)};
  }
  return traffic;
}

/// Among the ranks along axis 1, there and back.
template <class Real>
Traffic regrouping_traffic(const Block& block) {
  const Spectrum spectrum(block);
  const Index kept = spectrum.slices.size() * block.extent[1] * spectrum.columns.size();
  return {2.0 * (block.grid[1] - 1),
          sizeof(Real) * static_cast<double>(block.volume + spectrum.values() - 2 * kept)};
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

Traffic solve_traffic(const LatticeSize& size, ProcessGrid grid) {
  const Block block(size, grid, 0);
  const Traffic one_way = ring_traffic<float>(block);
  return one_way + one_way + regrouping_traffic<float>(block);
}

Traffic colour_traffic(const LatticeSize& size, ProcessGrid grid) {
  const Block block(size, grid, 0);
  return ring_traffic<double>(block) + regrouping_traffic<double>(block);
}

double solver_bytes(const LatticeSize& size, ProcessGrid grid, int components) {
  const Block block(size, grid, 0);
  const Spectrum spectrum(block);
  // Planes with an entry for each mode, in both precisions. On a block of few slices they outweigh the
  // fields.
  const bool has_rounds = ring_ranks(block) > 2;
  const Index planes =
      7 + (has_rounds ? 4 : 0) + components * kWays * (2 * spectrum.segments + (has_rounds ? 4 : 2));
  const Index regrouped = block.is_cut(1) ? components * spectrum.values() : 0;
  return (sizeof(float) + sizeof(double)) * static_cast<double>(planes * spectrum.modes()) +
         sizeof(double) * static_cast<double>(regrouped);
}

double modelled_time(ForceKind kind, Index sites, Traffic traffic) {
  return (kind == ForceKind::solve ? kTimePerSolvedSite : kTimePerStencilSite) * static_cast<double>(sites) +
         kTimePerMessage * traffic.messages + kTimePerByte * traffic.bytes;
}

double modelled_force_time(const LatticeSize& size, ProcessGrid grid, ForceKind kind) {
  const Block block(size, grid, 0);
  if (kind == ForceKind::stencil) return modelled_time(kind, block.volume, halo_traffic(size, grid));
  // A rank's two ends take about as long as a slice.
  const Spectrum spectrum(block);
  return modelled_time(kind, std::max(block.volume, spectrum.values()) + spectrum.modes(),
                       solve_traffic(size, grid));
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
