// Inverting M = z(−Δ) + μ² along axis 0, for each mode of the other axes.
//
// With T the shift along axis 0, M = (z/r)(1 − rT)(1 − rT⁻¹), where r < 1 solves
// r + 1/r = 2 + k̂² + μ²/z. So M⁻¹f = (r/z) y, and noise f gives √(r/z) u the covariance M⁻¹, where
//
//   u[t] = r u[t−1] + f[t],   w[t] = r w[t+1] + f[t],   y[t] = r y[t+1] + u[t] = (r u[t−1] + w[t])/(1 − r²).
//
// Each rank sums u and w over its own slices from zero. Only those two sums travel: the ranks along axis 0
// share out the modes, and each closes the periodic ring for its share with a geometric series.
#pragma once

#include "lattice/fourier/recurrence_kernels.hpp"
#include "lattice/fourier/spectrum.hpp"

namespace leapfield {

/// Works in place on a spectrum, and includes the normalisation of the transforms around it. Collective.
template <class Real>
class Recurrence {
 public:
  Recurrence(const Spectrum& spectrum, std::complex<Real>* data);

  /// Sets z and μ², both positive.
  void set_operator(double kinetic, double mass2);

  void solve() { apply(true); }
  /// Expects modes of unit variance.
  void colour() { apply(false); }

 private:
  void apply(bool both);
  void close_ring();
  template <class Work>
  void for_each_piece(Index lines, Index values, const Work& work) const;

  const Spectrum& spectrum_;
  Index lines_;
  Range ring_lines_;
  RecurrenceData<Real> data_;
  RingData<Real> ring_;
  AlignedArray<Real> received_;
  std::array<std::vector<int>, 2> counts_;  // of the ends that go to each rank, and that come from it
  std::array<std::vector<int>, 2> starts_;
};

}  // namespace leapfield
