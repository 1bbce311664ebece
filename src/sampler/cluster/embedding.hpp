// The Ising model that a reflection embeds in the field: drawing its bonds, and flipping its spins.
#pragma once

#include <vector>

#include "actions/action.hpp"
#include "lattice/random.hpp"
#include "sampler/cluster/bonds.hpp"

namespace leapfield {

/// The spin at a site is the sign of s = φ·r, for a random unit vector r.
class Embedding {
 public:
  Embedding(const Action& action, RandomKey key, Trajectory trajectory, int round);

  /// Bonds neighbours with probability 1 − exp(−2 z s s′), and a site and the ghost with 1 − exp(−2 h r_0 s),
  /// where that is positive. `scratch` takes a float for each site and halo site, and 64 more. Collective.
  void draw_bonds(Field& phi, float* scratch, Bonds& bonds) const;

  /// φ → φ − 2 s r at those of `sites` whose entry in `coins` is odd. They begin at a multiple of 64.
  void reflect(Field& phi, Range sites, const std::uint8_t* coins) const;

  std::span<const double> direction() const { return direction_; }

 private:
  double kinetic_;
  double source_;
  RandomKey key_;
  Trajectory trajectory_;
  int round_;
  std::vector<double> direction_;
};

}  // namespace leapfield
