// The mass matrix M. The chain carries the velocity v = M⁻¹p, so the kinetic energy is vᵀMv/2.
#pragma once

#include <optional>

#include "kernels/force.hpp"
#include "lattice/chunk_sums.hpp"
#include "lattice/fourier/solver.hpp"
#include "lattice/random.hpp"
#include "lattice/threads.hpp"

namespace leapfield {

/// M = z(−Δ) + μ², which is the identity for z = 0 and μ² = 1. All but the accessors are collective.
class Metric {
 public:
  Metric(const Geometry& geometry, int components)
      : geometry_(geometry), components_(components), sums_(geometry, 1) {}

  void set(double kinetic, double mass2);
  double kinetic() const { return kinetic_; }
  double mass2() const { return mass2_; }

  /// Draws v from exp(−vᵀMv/2), and returns this rank's part of that energy.
  CompensatedSum draw(Field& velocity, RandomKey key, Trajectory trajectory);
  /// This rank's part of vᵀMv/2.
  CompensatedSum kinetic_energy(Field& velocity);

  /// momentum = M velocity.
  void multiply(Field& velocity, Field& momentum) const;
  /// As FourierSolver's, but a solve replaces f by y, where M⁻¹f = y × `solve_factor()`.
  template <class Real>
  void pass(Real* f, const SiteWork& work, Then then) {
    if (kinetic_ > 0) return solver_->pass(f, work, then);
    if (work) parallel_for_pieces({0, geometry_.block().volume}, kChunkSites, components_, work);
  }
  double solve_factor() const { return kinetic_ > 0 ? 1 : 1 / mass2_; }

 private:
  const Geometry& geometry_;
  int components_;
  double kinetic_ = 0;
  double mass2_ = 1;
  std::optional<FourierSolver> solver_;
  ChunkSums sums_;
};

}  // namespace leapfield
