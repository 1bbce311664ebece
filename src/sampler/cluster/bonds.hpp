// The bonds of a Swendsen-Wang update on a rank's block.
#pragma once

#include <array>

#include "lattice/block.hpp"
#include "sampler/local/site_bits.hpp"

namespace leapfield {

/// Each site holds the bond to its backward neighbour along every axis.
struct Bonds {
  Bonds(const Block& block, bool with_ghost);

  bool has_ghost() const { return to_ghost.size() > 0; }

  std::array<SiteBits, kMaxDimensions> backward;
  SiteBits to_ghost;  ///< empty without a source
  /// The sites with local coordinate 0, whose bond wraps around the block or leads to another rank.
  std::array<SiteBits, kMaxDimensions> first_layer;
};

}  // namespace leapfield
