// A rank's part of the lattice: its block, where its halo lies, and the pieces that stencils walk over.
#pragma once

#include <span>
#include <vector>

#include "lattice/block.hpp"
#include "lattice/communicator.hpp"

namespace leapfield {

/// Sites in a chunk at most: few enough that a kernel's scratch stays in the first-level cache.
inline constexpr Index kChunkSites = 1024;

/// Consecutive sites: whole rows (a row runs along the last axis) that follow each other along the
/// last axis but one, or a piece of one long row. All offsets are into a component of a Field.
struct Patch {
  Index offset;
  Index rows;
  Index length;  ///< of a row
  Index slice;   ///< local coordinate of the first site along axis 0
  /// The first site's neighbours along the axes before the last two: back, forth, back, forth.
  std::array<Index, 4> outer;
  Index above;        ///< start of the row before the first
  Index below;        ///< start of the row after the last
  Index left;         ///< the site before the first row's first
  Index right;        ///< the site after the first row's last
  Index side_stride;  ///< how far `left` and `right` move from row to row
};

/// Consecutive patches: the unit of work for a thread, and of rounding for a sum.
struct Chunk {
  Range sites;
  std::span<const Patch> patches;
  bool needs_halo;
};

using ChunkList = std::span<const Chunk* const>;

/// Must outlive the fields made on it.
class Geometry {
 public:
  /// Chooses the process grid. Throws InputError if the ranks do not fit the lattice. Collective.
  Geometry(const LatticeSize& size, const Communicator& communicator);
  Geometry(const LatticeSize& size, const Communicator& communicator, ProcessGrid grid);
  Geometry(const Geometry&) = delete;
  Geometry& operator=(const Geometry&) = delete;

  const LatticeSize& size() const { return size_; }
  int dimensions() const { return block_.dimensions; }
  /// Sites of the whole lattice.
  Index volume() const { return volume_; }
  const Block& block() const { return block_; }
  const Communicator& communicator() const { return communicator_; }
  /// The ranks that differ from this one only in their position along `axis`, in that order.
  const Communicator& ranks_along(int axis) const { return along_[axis]; }

  /// Values that a field component holds: the block's sites, then the faces of the halo.
  Index sites_with_halo() const { return sites_with_halo_; }
  /// Where the halo face beyond a cut axis lies. Its sites are in row-major order.
  Range halo_face(int axis, int direction) const;
  /// The offset of a local site's neighbour (`direction` is -1 or 1), in the block or its halo. Slow.
  Index neighbour(Index site, int axis, int direction) const;

  /// Every local site once, in order.
  std::span<const Chunk> chunks() const { return chunks_; }
  /// The chunks that need the halo, or those that do not, in an order that keeps their neighbours in cache.
  ChunkList stencil_order(bool needs_halo) const { return stencil_order_[needs_halo ? 1 : 0]; }

 private:
  Patch make_patch(Index offset, Index rows, Index length) const;
  void cut_into_patches();
  void gather_chunks();
  void order_for_stencils();

  LatticeSize size_;
  Index volume_;
  Communicator communicator_;
  Block block_;
  std::array<Communicator, kCutAxes> along_;
  std::array<std::array<Range, 2>, kCutAxes> faces_{};
  Index sites_with_halo_;
  std::vector<Patch> patches_;
  std::vector<Chunk> chunks_;
  std::array<std::vector<const Chunk*>, 2> stencil_order_;
};

}  // namespace leapfield
