// How a rank holds a field that is Fourier transformed along every axis but 0.
//
// Complex transforms are much faster than real ones, so slices travel in pairs: of n local slices, slice
// p is the real part of pair p, and slice p + ⌈n/2⌉ its imaginary part. If n is odd, the middle slice is
// alone in the last pair. A pair holds all wave numbers along axis 1, and a share of those along axes 2
// and 3, which is all of them unless axis 1 is cut.
#pragma once

#include <complex>
#include <vector>

#include "lattice/geometry.hpp"

namespace leapfield {

template <class Real>
MPI_Datatype complex_type() {
  return sizeof(Real) == sizeof(float) ? MPI_C_FLOAT_COMPLEX : MPI_C_DOUBLE_COMPLEX;
}

/// From one pair to the next, for pairs of `count` values. Large ones are padded, or a walk along axis 0
/// would keep to a few cache sets.
inline Index pitch_for(Index count) { return count < 128 ? count : (divide_up(count, 32) | 1) * 32; }

class Spectrum {
 public:
  explicit Spectrum(const Geometry& geometry);

  const Geometry& geometry() const { return geometry_; }
  Index pairs() const { return divide_up(geometry_.block().extent[0], 2); }
  /// Pairs that hold two slices.
  Index full_pairs() const { return geometry_.block().extent[0] / 2; }
  /// This rank's share of the wave numbers along axes 2 and 3, in row-major order.
  Range columns() const { return columns_; }
  /// Values in a pair.
  Index modes() const { return geometry_.block().size[1] * columns_.size(); }
  Index pitch() const { return pitch_for(modes()); }

  /// Σ 4 sin²(k_μ/2) over the transformed axes.
  double momentum_squared(Index mode) const;

  /// Sets out(k) = in(−k) for all this rank's modes. Collective over the ranks along axis 1.
  template <class Real>
  void mirror(const std::complex<Real>* in, std::complex<Real>* out) const;

 private:
  /// A list of modes for each rank along axis 1, laid end to end.
  struct Lists {
    std::vector<int> modes;
    std::vector<int> counts;
    std::vector<int> starts;
  };

  Coordinates wave_numbers(Index mode) const;

  const Geometry& geometry_;
  Range columns_;
  Lists sent_;    // each rank's mirror images that lie here, in the order in which it wants them
  Lists wanted_;  // the modes whose images lie on each rank
};

}  // namespace leapfield
