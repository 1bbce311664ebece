// The inverse of M = z(−Δ) + μ², and noise with that covariance.
#pragma once

#include <functional>
#include <memory>

#include "lattice/geometry.hpp"

namespace leapfield {

/// Is given up to kChunkSites consecutive sites. It runs on any thread, and must not throw or call MPI.
using SiteWork = std::function<void(Range sites)>;

enum class Then { stop, solve };

/// Works in place on arrays whose components lie as far apart as a Field's. All but the constructor are
/// collective. The geometry must outlive it.
class FourierSolver {
 public:
  FourierSolver(const Geometry& geometry, int components);
  ~FourierSolver();

  /// Sets z and μ², both positive.
  void set_operator(double kinetic, double mass2);

  /// One trip through memory that does three things. It finishes f ← M⁻¹f, if the pass before began it. It
  /// calls `work`, if given, on all sites, at which that may use and change f. And with Then::solve it begins
  /// f ← M⁻¹f, so that f means nothing until the next pass.
  void pass(float* f, const SiteWork& work, Then then);
  void pass(double* f, const SiteWork& work, Then then);

  /// Turns unit white noise into noise with covariance M⁻¹. No solve may be under way.
  void colour(double* noise);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace leapfield
