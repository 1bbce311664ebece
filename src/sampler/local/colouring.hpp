// A checkerboard that closes on any extents, and the numbers of its sites in the random streams.
#pragma once

#include <vector>

#include "lattice/geometry.hpp"

namespace leapfield {

/// Every other site of a row, `count` of them, from column `first` on.
struct Stripe {
  std::int16_t first = 0;
  std::int16_t count = 0;
};

/// The sites of one colour in a patch.
struct Stripes {
  std::array<Stripe, 2> by_parity;  ///< of the row's number in the patch
  Stripe last_row;
};

/// No two neighbours share a colour. Coordinates count 0, 1, 0, 1, ..., but the last of an odd extent
/// counts 2. A site's colour is the sum of its counts: modulo 2 if all extents are even, or else modulo 3.
///
/// The lattice's sites are numbered colour by colour, each in row-major order. So those that move together
/// read consecutive random numbers, wherever the lattice is cut.
class Colouring {
 public:
  static constexpr int kMaxColours = 3;

  explicit Colouring(const Geometry& geometry);

  int colours() const { return colours_; }
  /// One for each patch of chunk number `chunk`.
  const Stripes* stripes(Index chunk, int colour) const { return &stripes_[colour][first_patch_[chunk]]; }
  /// The numbers, in order, of the sites of that colour in chunk number `chunk`.
  std::span<const Range> numbers(Index chunk, int colour) const {
    return std::span(numbers_[colour]).subspan(first_run_[chunk], first_run_[chunk + 1] - first_run_[chunk]);
  }
  /// The most sites of one colour in a chunk.
  Index most_in_chunk() const { return most_in_chunk_; }

 private:
  int colours_;
  std::array<std::vector<Stripes>, kMaxColours> stripes_;
  std::vector<Index> first_patch_;
  std::array<std::vector<Range>, kMaxColours> numbers_;  ///< for each run of each chunk
  std::vector<Index> first_run_{0};
  Index most_in_chunk_ = 0;
};

}  // namespace leapfield
