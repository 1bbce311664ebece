// The vector loops of Recurrence. Its header explains r, u, w and y.
#pragma once

#include "lattice/aligned_array.hpp"

namespace leapfield {

/// What is made of f: M⁻¹f, or from unit white noise one with covariance M⁻¹, which needs only u.
enum class Filter { solve, colour };

/// An entry for each mode of a slice, padded to `pitch`.
template <class Real>
struct RecurrenceTables {
  Index modes;
  Index pitch;

  AlignedArray<Real> ratio;  ///< r
  AlignedArray<Real> gain;   ///< r/z, over the factor of the transforms
  // r to the number of slices in a segment, in the last one, and on the other ranks.
  AlignedArray<Real> segment_power;
  AlignedArray<Real> last_segment_power;
  AlignedArray<Real> others_power;
  AlignedArray<Real> all_laps;  ///< 1/(1 − r^L0)
};

/// Some modes of one segment.
template <class Real>
struct Strip {
  Range modes;
  Index slices;
  Index reach;  ///< slices further than this from an end add nothing to it
  Real* u;      ///< a plane for the sum of u, or of what enters
  Real* w;
};

/// Some modes of u or of w where they enter each of a rank's segments. At first that holds the sum of the
/// segment before, cyclically, which is all there is to a mode that decays within any segment.
template <class Real>
struct SegmentChain {
  Range modes;
  Index segments;
  bool upwards;
  bool is_whole_ring;
  Real* ends;  ///< the first segment's; the others follow two planes apart
  Real* own;
  const Real* others;
};

/// The four steps, in order. `f` is the segment's first slice.
template <class Real>
struct RecurrenceKernels {
  void (*sum_ends)(const RecurrenceTables<Real>&, Filter, const Strip<Real>&, const Real* f);
  /// Sets `own` to the sum over all segments.
  void (*join)(const RecurrenceTables<Real>&, const SegmentChain<Real>&);
  /// Replaces the sums by what enters.
  void (*enter)(const RecurrenceTables<Real>&, const SegmentChain<Real>&);
  void (*run)(const RecurrenceTables<Real>&, Filter, const Strip<Real>&, Real* f);
};

template <class Real>
const RecurrenceKernels<Real>& recurrence_kernels();

}  // namespace leapfield
