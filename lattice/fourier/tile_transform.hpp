// The Hartley transform of a tile: as many lines as a vector has lanes, one line to each.
//
// FFTW's real transforms use no vectors, and its complex ones use them well only on the few extents that one
// codelet serves. This is decimation in time, with mixed radices. The first stage transforms real
// subsequences. Each later one joins their results as a complex transform would, since H(k) + iH(−k) is (1 +
// i) times the Fourier transform at k.
#pragma once

#include <array>
#include <vector>

#include "lattice/range.hpp"

namespace leapfield {

/// Lines in the widest tile. A multiple of this many wastes no lanes.
inline constexpr Index kLinesAtOnce = 16;

/// The unrolled radices, in order of preference. The first may also be a larger prime, which takes a dense
/// matrix, some rows at once.
inline constexpr std::array kFirstRadices{16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 20, 24, 32};
inline constexpr std::array kLaterRadices{8, 7, 6, 5, 4, 3, 2, 11, 13};
inline constexpr int kLargestPrime = 509;
inline constexpr Index kRowsAtOnce = 4;

bool suits_tile_transform(Index extent);

/// Transforms the first axis of boxes of `extent` × `stride` values.
template <class Real>
struct TileTransform {
  /// Makes transforms of length radix × `length` from `radix` of that length, which lie end to end.
  struct Stage {
    int radix;
    Index length;
    std::vector<Real>
        twiddles;  ///< cosine and sine of 2π jk/(radix × length), for 0 < k ≤ length/2 and j < radix
  };

  TileTransform(Index line_extent, Index line_stride);

  /// Works in place. Any thread may call this. `values` needs AlignedArray's readable margin.
  void operator()(Real* values, Index boxes) const;

  Index extent;
  Index stride;
  Index panel;  ///< if not 0, lines are copied this many at a time, and transformed in the copy
  int first_radix;
  std::vector<Index> starts;  ///< of the first stage's subsequences, in the order in which they are joined
  std::vector<Real> matrix;   ///< for a large prime, cosine and sine of 2π jk/prime in the order of their use
  std::vector<Stage> later_stages;
};

}  // namespace leapfield
