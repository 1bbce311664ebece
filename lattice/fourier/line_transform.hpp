// Complex transforms of several lines at once, one line to each complex lane of a vector.
//
// FFTW vectorises across lines only where one codelet does the whole transform, and is up to six times
// slower on other extents. These are served here, by Stockham's self-sorting mixed-radix algorithm.
#pragma once

#include <complex>
#include <vector>

#include "lattice/range.hpp"

namespace leapfield {

/// A count, with its strides in the input and the output, in complex values.
struct Loop {
  Index count;
  Index in;
  Index out;
};

/// Lines in the widest vector of floats. A multiple of this many wastes no lanes.
inline constexpr Index kLinesAtOnce = 8;

/// Radices up to this are unrolled. Larger ones are primes, and take a dense matrix, a few rows at once.
inline constexpr Index kLargestSmallRadix = 8;
inline constexpr Index kLargestPrime = 401;
inline constexpr Index kRowsAtOnce = 4;

/// Whether a LineTransform can serve this extent.
bool suits_line_transform(Index extent);

/// An unnormalised transform along `axis`, repeated over up to three `loops`. On either side, the axis or
/// the last loop of more than one turn must have stride 1. The input needs AlignedArray's readable margin.
template <class Real>
struct LineTransform {
  /// Splits transforms of length radix × rest into `radix` of length `rest`.
  struct Stage {
    Index radix;
    Index rest;
    std::vector<Real> twiddles;  ///< cosine and sine of 2π jk/(radix × rest), for j < rest and k < radix
    std::vector<Real> matrix;    ///< for a large prime, those of 2π jk/radix in the order of their use
  };

  LineTransform(Loop along, std::vector<Loop> loops, int exponent_sign);

  /// Any thread may call this. `out` may be `in` if their strides are the same.
  void operator()(const std::complex<Real>* in, std::complex<Real>* out) const;

  Loop axis;
  Loop lines;
  std::vector<Loop> outer;  ///< the two other loops
  int sign;
  std::vector<Stage> stages;
};

}  // namespace leapfield
