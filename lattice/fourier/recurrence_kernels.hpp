// The vector loops of Recurrence. Its header explains r, u, w and y.
#pragma once

#include "lattice/aligned_array.hpp"

namespace leapfield {

/// The arrays that the loops work on. Complex values count as two reals, and all arrays but `data` have
/// one entry for each real of a pair, padded to whole cache lines.
template <class Real>
struct RecurrenceData {
  /// Reals in a cache line: the unit in which modes are shared out.
  static constexpr Index kLine = kCacheLine / sizeof(Real);

  Real* data;  ///< the spectrum
  Index pitch;
  Index width;
  Index full_pairs;
  bool has_middle;

  AlignedArray<Real> ratio;       ///< r
  AlignedArray<Real> half_power;  ///< r^full_pairs
  AlignedArray<Real> norm;        ///< 1/(1 − r²)
  AlignedArray<Real> solve_gain;
  AlignedArray<Real> colour_gain;

  AlignedArray<Real> u_end;     ///< u at the last full pair, summed from zero; later, u before the first
  AlignedArray<Real> w_start;   ///< w at the first pair, summed from zero; later, y after the last
  AlignedArray<Real> u_mirror;  ///< the two sums at −k
  AlignedArray<Real> w_mirror;
  AlignedArray<Real> middle;  ///< the unpaired slice, or zero
  /// Lines of u and of w in turn: first summed over this rank's slices, then as they enter the rank.
  AlignedArray<Real> ends;
};

/// A rank's share of the modes, with the ends of every rank along axis 0.
template <class Real>
struct RingData {
  Real* ends;  ///< one rank after another
  Index lines;
  int ranks;
  int long_ranks;  ///< the first ranks, which have one slice more than the others

  AlignedArray<Real> short_power;  ///< r^slices
  AlignedArray<Real> long_power;
  AlignedArray<Real> closure;  ///< 1/(1 − r^L0)
};

/// The four steps, in order. Each works on a range of lines. `both` is false where only u is wanted.
template <class Real>
struct RecurrenceKernels {
  void (*sum_halves)(RecurrenceData<Real>&, Range lines, bool both);
  void (*join_halves)(RecurrenceData<Real>&, Range lines);
  void (*close_ring)(RingData<Real>&, Range lines);
  void (*run)(RecurrenceData<Real>&, Range lines, bool both);
};

template <class Real>
RecurrenceKernels<Real> recurrence_kernels();

}  // namespace leapfield
