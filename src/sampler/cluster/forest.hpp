// The clusters of bonded sites inside one rank's block, as a union-find forest.
#pragma once

#include <atomic>

#include "sampler/cluster/bonds.hpp"

namespace leapfield {

/// A local site, or a copy of the ghost if negative.
using Node = std::int32_t;

/// A node's parent is never above it, so a cluster's root is a ghost or its lowest site. Each thread grows
/// the forest on a slab of consecutive sites, and the slabs are then joined in pairs.
class Forest {
 public:
  /// Ghosts are no lower than minus this.
  static constexpr Node kGhostNodes = 4096;
  static constexpr Index kMaxSites = (Index{1} << 31) - 2 * kGhostNodes;

  /// `scratch_sites` is at least the block's volume.
  Forest(const Block& block, Index scratch_sites);

  /// The parents' memory, which is free until `grow`: `scratch_sites` floats, and 64 more.
  float* scratch() { return reinterpret_cast<float*>(parents()); }

  /// Follows all bonds but those to other ranks.
  void grow(const Bonds& bonds);

  /// Points a long path straight at its root, so that it is walked once. Threads may do so together.
  Node root(Node node) {
    const auto parent = [nodes = parents()](Node of) { return std::atomic_ref(nodes[of]); };
    const auto up = [&](Node from) { return parent(from).load(std::memory_order_relaxed); };
    Node top = up(up(up(node)));  // Most paths end here, without a branch to mispredict.
    if (up(top) == top) return top;
    while (up(top) != top) top = up(top);
    for (Node next = up(node); next != top; node = next, next = up(node))
      parent(node).store(top, std::memory_order_relaxed);
    return top;
  }

  Index slabs() const { return slabs_; }
  /// Begins at a multiple of kLineSites.
  Range slab(Index number) const;

  /// Gives each of `sites` the value of its root. Call it on the pieces of a slab in order; slabs may be
  /// worked on at the same time. `values` has entries for the ghosts.
  void spread(Range slab, Range sites, std::uint8_t* values);

  Node* parents() { return nodes_.data() + kGhostNodes; }

 private:
  Block block_;
  Index slabs_ = 1;
  AlignedArray<Node> nodes_;
  std::array<SiteBits, kMaxDimensions> pending_;  ///< the bonds that the forest does not yet reflect
};

}  // namespace leapfield
