// The mass matrix M. The chain carries the velocity v = M⁻¹p, so the kinetic energy is vᵀMv/2.
#pragma once

#include <optional>

#include "kernels/force.hpp"
#include "lattice/chunk_sums.hpp"
#include "lattice/fourier/solver.hpp"
#include "lattice/random.hpp"

namespace leapfield {

/// M = z(−Δ) + μ², which is the identity for z = 0 and μ² = 1. All but the accessors are collective.
class Metric {
 public:
  explicit Metric(const Geometry& geometry) : geometry_(geometry), sums_(geometry, 1) {}

  void set(double kinetic, double mass2);
  double kinetic() const { return kinetic_; }
  double mass2() const { return mass2_; }

  /// Draws v from exp(−vᵀMv/2), and returns this rank's part of that energy.
  CompensatedSum draw(Field& velocity, RandomKey key, Trajectory trajectory);
  /// This rank's part of vᵀMv/2.
  CompensatedSum kinetic_energy(Field& velocity);

  /// momentum = M velocity.
  void multiply(Field& velocity, Field& momentum) const;
  /// Replaces one component's f by y, where M⁻¹f = y × `solve_factor()`.
  template <class Real>
  void solve(Real* f) {
    if (kinetic_ > 0) solver_->solve(f);
  }
  double solve_factor() const { return kinetic_ > 0 ? 1 : 1 / mass2_; }

 private:
  const Geometry& geometry_;
  double kinetic_ = 0;
  double mass2_ = 1;
  std::optional<FourierSolver> solver_;
  ChunkSums sums_;
};

}  // namespace leapfield
