// The inverse of M = z(−Δ) + μ², and noise with that covariance.
#pragma once

#include <memory>

#include "lattice/geometry.hpp"

namespace leapfield {

/// Works in place on the local sites of one component. Collective. The geometry must outlive it.
class FourierSolver {
 public:
  explicit FourierSolver(const Geometry& geometry);
  ~FourierSolver();

  /// Sets z and μ², both positive.
  void set_operator(double kinetic, double mass2);

  /// f ← M⁻¹f, in the precision of f.
  void solve(float* f);
  void solve(double* f);
  /// Turns unit white noise into noise with covariance M⁻¹.
  void colour(double* noise);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace leapfield
