// How a lattice is cut among ranks. Arithmetic only: nothing here allocates a lattice or calls MPI.
#pragma once

#include <array>
#include <vector>

#include "lattice/range.hpp"

namespace leapfield {

inline constexpr int kMaxDimensions = 4;
/// Axes 0 and 1 can be cut; the others stay whole on every rank.
inline constexpr int kCutAxes = 2;
/// The random streams number sites with 48 bits.
inline constexpr Index kMaxVolume = Index{1} << 48;

/// One to four periodic extents, each at least 2. Axis 0 is the slowest in memory.
using LatticeSize = std::vector<Index>;
/// Axes that the lattice lacks have coordinate 0 and extent 1.
using Coordinates = std::array<Index, kMaxDimensions>;
/// Ranks along axes 0 and 1. Rank r sits at (r / grid[1], r % grid[1]).
using ProcessGrid = std::array<int, kCutAxes>;

Index volume_of(const LatticeSize& size);

/// The box of sites that one rank holds. Sites are numbered row-major, locally and globally.
struct Block {
  Block(const LatticeSize& lattice, ProcessGrid process_grid, int rank);

  int dimensions;
  ProcessGrid grid;
  ProcessGrid position;  ///< of this rank in the grid
  Coordinates size{};    ///< of the whole lattice
  Coordinates origin{};  ///< global coordinates of local site 0
  Coordinates extent{};  ///< of this block
  Coordinates stride{};  ///< between local neighbours along each axis
  Index volume = 1;      ///< local sites

  bool is_cut(int axis) const { return axis < kCutAxes && grid[axis] > 1; }
  /// The rank one step (`direction` is -1 or 1) along a cut axis.
  int neighbour_rank(int axis, int direction) const;
  Coordinates coordinates(Index site) const;
  Index global_site(Index site) const;
  /// Local sites are consecutive globally in runs of this length, which start at its multiples.
  Index run_length() const { return is_cut(1) ? stride[0] : volume; }

  /// Calls `use(local sites, global number of the first)` for the runs that make up `sites`.
  template <class Use>
  void for_each_run(Range sites, const Use& use) const {
    while (sites.size() > 0) {
      const Index end = std::min(sites.end, round_up(sites.begin + 1, run_length()));
      use(Range{sites.begin, end}, global_site(sites.begin));
      sites.begin = end;
    }
  }
};

}  // namespace leapfield
