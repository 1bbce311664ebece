// How a rank holds a field that is transformed along every axis but 0. Arithmetic only.
//
// While axis 1 is whole, modes take the places of the rank's sites. If it is cut, the ranks of a row regroup
// their blocks so that each has whole lines along it: they share out the columns (the wave numbers along axes
// 2 and 3), or in two dimensions the slices.
#pragma once

#include <vector>

#include "lattice/block.hpp"

namespace leapfield {

/// A rank's modes, laid out by slice, then wave number along axis 1, then column. There may be none.
struct Spectrum {
  /// That of the rank at `position` along axis 1 in the row of `block`.
  Spectrum(const Block& block, int position);
  explicit Spectrum(const Block& own) : Spectrum(own, own.position[1]) {}

  Coordinates size;  ///< of the lattice
  Range slices;      ///< counted from the block's first
  Range columns;
  /// Consecutive slices are worked on together while they are in the cache, and by one thread if there are
  /// enough such segments. The last may be shorter.
  Index segment_slices;
  Index segments;

  /// Values in a slice.
  Index modes() const { return size[1] * columns.size(); }
  Index values() const { return slices.size() * modes(); }
  /// Counted from this rank's first slice.
  Range segment(Index number) const { return piece_of({0, slices.size()}, segment_slices, number); }

  /// Σ 4 sin²(k_μ/2) over the transformed axes.
  double momentum_squared(Index mode) const;
};

/// Whether the ranks of a row hold different slices of the same modes.
inline bool shares_slices(const Block& block) { return block.dimensions == 2 && block.is_cut(1); }

/// The ranks that hold the same modes as the block's own, which is one of them.
inline int ring_ranks(const Block& block) {
  return block.grid[0] * (shares_slices(block) ? block.grid[1] : 1);
}
/// The number of slices on each of them, in their order along axis 0.
std::vector<Index> slices_around_ring(const Block& block);

/// How many boxes, of `values` values in `rows` rows each, to transform in one go: few enough for the
/// first-level cache if possible, and with rows that fill whole tiles.
Index boxes_at_once(Index values, Index rows);

}  // namespace leapfield
