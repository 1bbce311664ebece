// The embedded Swendsen-Wang cluster update (Brower and Tamayo, 1989).
#pragma once

#include "actions/action.hpp"
#include "lattice/random.hpp"
#include "sampler/cluster/border.hpp"

namespace leapfield {

/// Reflects clusters of sites in a random direction of field space. The result depends on neither ranks nor
/// threads. The geometry must outlive it.
class SwendsenWang {
 public:
  /// The potential must be even. Throws InputError, on every rank, if one has more sites than it can label.
  SwendsenWang(const Geometry& geometry, const Action& action);

  /// `round` counts the cluster updates of a trajectory. Leaves the halo out of date. Collective.
  void update(Field& phi, RandomKey key, Trajectory trajectory, int round);

 private:
  Action action_;
  Block block_;
  Bonds bonds_;
  Forest forest_;
  Border border_;
  AlignedArray<std::uint8_t> coins_;  ///< for the ghosts, which stay zero, and the sites
};

}  // namespace leapfield
