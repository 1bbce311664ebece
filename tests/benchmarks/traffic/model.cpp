// Prints the cost model for `RANKS L0 [L1 ...]` as JSON, beside the same for an FFT that transposes.
#include <fmt/format.h>

#include <limits>
#include <string>

#include "lattice/process_grid.hpp"

namespace leapfield {
namespace {

std::string to_json(Traffic traffic) { return fmt::format("[{}, {}]", traffic.messages, traffic.bytes); }

/// A transform in single precision transposes the block along each cut axis, on the way out and back.
Traffic transposing_traffic(const Block& block) {
  Traffic traffic;
  for (const int ranks : block.grid) {
    traffic = traffic + Traffic{2.0 * (ranks - 1),
                                2.0 * sizeof(float) * static_cast<double>(block.volume) * (1 - 1.0 / ranks)};
  }
  return traffic;
}

/// On the grid that suits it best, and with the same time for a site as the recurrences take.
std::string transposing(const LatticeSize& size, int ranks) {
  std::string best = "null";
  double least = std::numeric_limits<double>::infinity();
  for (int rows = ranks; rows >= 1; --rows) {
    if (ranks % rows != 0 || rows > size[0] || ranks / rows > (size.size() > 2 ? size[1] : 1)) continue;
    const Block block(size, {rows, ranks / rows}, 0);
    const double time = modelled_time(ForceKind::solve, block.volume, transposing_traffic(block));
    if (time >= least) continue;
    least = time;
    best = fmt::format(R"({{"grid": [{}, {}], "time": {}, "force": {}}})", rows, ranks / rows, time,
                       to_json(transposing_traffic(block)));
  }
  return best;
}

std::string ours(const LatticeSize& size, int ranks, ForceKind kind) {
  const ProcessGrid grid = choose_grid(size, ranks, kind);
  const Traffic halo = halo_traffic(size, grid);
  return fmt::format(R"({{"grid": [{}, {}], "time": {}, "force": {}, "halo": {}, "draw": {}}})", grid[0],
                     grid[1], modelled_force_time(size, grid, kind),
                     to_json(kind == ForceKind::solve ? solve_traffic(size, grid) : halo), to_json(halo),
                     to_json(kind == ForceKind::solve ? colour_traffic(size, grid) : Traffic{}));
}

}  // namespace
}  // namespace leapfield

int main(int count, char** arguments) {
  using namespace leapfield;
  if (count < 3 || count > 2 + kMaxDimensions) return 2;
  const int ranks = std::stoi(arguments[1]);
  LatticeSize size;
  for (int i = 2; i < count; ++i) size.push_back(std::stol(arguments[i]));
  fmt::print(R"({{"fourier": {}, "identity": {}, "transposing": {}}})", ours(size, ranks, ForceKind::solve),
             ours(size, ranks, ForceKind::stencil), transposing(size, ranks));
}
