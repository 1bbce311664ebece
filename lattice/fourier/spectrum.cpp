#include "lattice/fourier/spectrum.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "lattice/fourier/tile_transform.hpp"

namespace leapfield {
namespace {

/// Values that outweigh the cost of starting on them, and fit the first-level cache.
constexpr Index kValuesAtOnce = 4096;
/// A segment has two ends, which cost about as much as two of its slices.
constexpr Index kFewestSegmentSlices = 12;

}  // namespace

Spectrum::Spectrum(const Block& block, int position)
    : size(block.size), slices{0, block.extent[0]}, columns{0, block.stride[1]} {
  Range& shared = shares_slices(block) ? slices : columns;
  shared = share(shared.size(), block.grid[1], position);
  // A power of two shares out evenly among the usual numbers of threads.
  const std::size_t wanted =
      std::max<Index>(1, std::min(slices.size() / kFewestSegmentSlices, values() / kValuesAtOnce));
  segment_slices =
      round_up(std::max<Index>(1, divide_up(slices.size(), static_cast<Index>(std::bit_floor(wanted)))),
               block.dimensions == 2 ? kLinesAtOnce : 1);
  segments = divide_up(slices.size(), segment_slices);
}

double Spectrum::momentum_squared(Index mode) const {
  const Index column = columns.begin + mode % columns.size();
  const Coordinates k{0, mode / columns.size(), column / size[3], column % size[3]};
  double sum = 0;
  for (int axis = 1; axis < kMaxDimensions; ++axis) {
    // The smaller of k and −k, so that the two get the same bits.
    const double sine =
        std::sin(std::numbers::pi * static_cast<double>(std::min(k[axis], size[axis] - k[axis])) /
                 static_cast<double>(size[axis]));
    sum += 4 * sine * sine;
  }
  return sum;
}

std::vector<Index> slices_around_ring(const Block& block) {
  const int in_row = ring_ranks(block) / block.grid[0];
  std::vector<Index> slices;
  for (int row = 0; row < block.grid[0]; ++row) {
    for (int rank = 0; rank < in_row; ++rank)
      slices.push_back(share(share(block.size[0], block.grid[0], row).size(), in_row, rank).size());
  }
  return slices;
}

Index boxes_at_once(Index values, Index rows) {
  const Index boxes = divide_up(kValuesAtOnce, std::max<Index>(1, values));
  const Index in_whole_tiles = round_up(boxes, kLinesAtOnce / std::gcd(rows, kLinesAtOnce));
  return rows == 1 || in_whole_tiles * values <= 4 * kValuesAtOnce ? in_whole_tiles : boxes;
}

}  // namespace leapfield
