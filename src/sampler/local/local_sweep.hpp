// Checkerboard sweeps of overrelaxation with noise and a Metropolis test.
#pragma once

#include <vector>

#include "sampler/local/colouring.hpp"
#include "sampler/local/site_batch.hpp"

namespace leapfield {

/// Serves any action. The result depends on neither ranks nor threads. The geometry must outlive it.
class LocalSweep {
 public:
  LocalSweep(const Geometry& geometry, const Action& action);

  /// Offers every site one move. `round` counts the sweeps of a trajectory. Returns the fraction of this
  /// rank's sites that took theirs. Leaves the halo out of date. Collective.
  double sweep(Field& phi, const SweepShape& shape, RandomKey key, Trajectory trajectory, int round);

  /// The whole lattice's acceptance, from what `sweep` returned on each rank. Collective.
  double overall(double acceptance) const;

 private:
  struct alignas(kCacheLine) Worker {
    SiteBatch batch;
    Index accepted = 0;
  };

  const Geometry* geometry_;
  Action action_;
  Colouring colouring_;
  std::vector<Worker> workers_;  ///< one for each thread
};

}  // namespace leapfield
