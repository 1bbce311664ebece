// Inverting M = z(−Δ) + μ² along axis 0, for each mode of the other axes.
//
// With T the shift along axis 0, M = (z/r)(1 − rT)(1 − rT⁻¹), where r < 1 solves
// r + 1/r = 2 + k̂² + μ²/z. So M⁻¹f = (r/z) y, and noise f gives √(r/z) u the covariance M⁻¹, where
//
//   u[t] = r u[t−1] + f[t],   w[t] = r w[t+1] + f[t],   y[t] = r y[t+1] + u[t] = (r u[t−1] + w[t])/(1 − r²).
//
// Each segment sums u and w over its own slices from zero. Those sums give what enters every segment after
// one lap of the periodic axis, and a geometric series adds all other laps.
#pragma once

#include "lattice/fourier/recurrence_kernels.hpp"
#include "lattice/fourier/ring.hpp"
#include "lattice/fourier/spectrum.hpp"

namespace leapfield {

/// Works in place on modes whose components lie `stride` apart. Its three steps go in order; threads may take
/// different segments through the first and the last.
template <class Real>
class Recurrence {
 public:
  Recurrence(const Geometry& geometry, int components, Index stride);

  /// Sets z and μ², both positive. Results make up for the factor of the transforms around them.
  void set_operator(double kinetic, double mass2);

  void sum_ends(Filter filter, const Real* modes, Range segments);
  /// Collective.
  void connect(Filter filter);
  void run(Filter filter, Real* modes, Range segments);

 private:
  template <class Work>
  void for_each_strip(Range segments, AlignedArray<Real>& ends, Index onward, const Work& work);
  /// The plane where one way enters a segment, which may be one beyond either end.
  Real* entrance(AlignedArray<Real>& ends, int component, Index segment, int way) const;

  Spectrum spectrum_;
  int components_;
  Index stride_;
  RecurrenceTables<Real> tables_;
  std::vector<Index> strip_reach_;
  // A pass reads what enters each segment while it sums the next solve's ends.
  AlignedArray<Real> entering_;
  AlignedArray<Real> sums_;
  Ring<Real> ring_;
  typename Ring<Real>::Planes own_;
  typename Ring<Real>::Planes others_;
};

}  // namespace leapfield
