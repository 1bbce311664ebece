#include "lattice/geometry.hpp"

#include <algorithm>
#include <limits>

#include "lattice/aligned_array.hpp"
#include "lattice/input_error.hpp"
#include "lattice/process_grid.hpp"

namespace leapfield {

Geometry::Geometry(const LatticeSize& size, const Communicator& communicator)
    : Geometry(size, communicator, choose_grid(size, communicator.size())) {}

Geometry::Geometry(const LatticeSize& size, const Communicator& communicator, ProcessGrid grid)
    : size_(size),
      volume_(volume_of(size)),
      communicator_(communicator),
      block_(size, grid, communicator.rank()),
      along_{communicator.split(block_.position[1]), communicator.split(block_.position[0])},
      sites_with_halo_(block_.volume) {
  if (Block(size, grid, 0).stride[0] > std::numeric_limits<int>::max() / 8) {
    throw InputError(
        "lattice.size: a rank's part of one time slice is too large for an MPI message. "
        "Make axis 0 the longest, or use more ranks.");
  }
  for (int axis = 0; axis < kCutAxes; ++axis) {
    if (!block_.is_cut(axis)) continue;
    for (Range& face : faces_[axis]) {
      face.begin = round_up(sites_with_halo_, kCacheLine / sizeof(double));
      face.end = sites_with_halo_ = face.begin + block_.volume / block_.extent[axis];
    }
  }
  cut_into_patches();
  gather_chunks();
  order_for_stencils();
}

Range Geometry::halo_face(int axis, int direction) const { return faces_[axis][direction > 0 ? 1 : 0]; }

Index Geometry::neighbour(Index site, int axis, int direction) const {
  const Index stride = block_.stride[axis];
  const Index extent = block_.extent[axis];
  const Index beside = site / stride % extent + direction;
  if (beside >= 0 && beside < extent) return site + direction * stride;
  if (!block_.is_cut(axis)) return site - direction * (extent - 1) * stride;
  return halo_face(axis, direction).begin + site / (stride * extent) * stride + site % stride;
}

Patch Geometry::make_patch(Index offset, Index rows, Index length) const {
  const int last = dimensions() - 1;
  Patch patch{.offset = offset, .rows = rows, .length = length, .slice = offset / block_.stride[0]};
  for (int axis = 0; axis < last - 1; ++axis) {
    patch.outer[2 * axis] = neighbour(offset, axis, -1);
    patch.outer[2 * axis + 1] = neighbour(offset, axis, 1);
  }
  if (last > 0) {
    patch.above = neighbour(offset, last - 1, -1);
    patch.below = neighbour(offset + (rows - 1) * length, last - 1, 1);
  }
  patch.left = neighbour(offset, last, -1);
  patch.right = neighbour(offset + length - 1, last, 1);
  patch.side_stride = block_.is_cut(last) ? 1 : length;
  return patch;
}

void Geometry::cut_into_patches() {
  const int last = dimensions() - 1;
  const Index length = block_.extent[last];
  const Index sheet = length * (last > 0 ? block_.extent[last - 1] : 1);
  const Index rows_at_once = std::max<Index>(1, kChunkSites / length);
  for (Index offset = 0; offset < block_.volume;) {
    const Index rows = std::min(rows_at_once, (sheet - offset % sheet) / length);
    for (Index column = 0; column < length; column += kChunkSites) {
      patches_.push_back(make_patch(offset + column, rows, std::min(kChunkSites, length - column)));
    }
    offset += rows * length;
  }
}

void Geometry::gather_chunks() {
  for (const Patch& patch : patches_) {
    const Index end = patch.offset + patch.rows * patch.length;
    if (chunks_.empty() || end - chunks_.back().sites.begin > kChunkSites) {
      chunks_.push_back(
          {.sites = {patch.offset, end}, .patches = {&patch, std::size_t{0}}, .needs_halo = false});
    }
    Chunk& chunk = chunks_.back();
    chunk.sites.end = end;
    chunk.patches = {chunk.patches.data(), chunk.patches.size() + 1};
    const Index furthest =
        std::max({std::ranges::max(patch.outer), patch.above, patch.below, patch.left, patch.right});
    chunk.needs_halo = chunk.needs_halo || furthest >= block_.volume;
  }
}

/// A stencil reads each slice three times. Where slices are too large to stay in the cache for that long,
/// it follows one tile of them through several slices before it goes on to the next tile.
void Geometry::order_for_stencils() {
  constexpr Index kTileSites = 8 * kChunkSites;
  constexpr Index kTileSlices = 32;
  const auto tile = [&](const Chunk* chunk) {
    return std::pair(chunk->sites.begin / block_.stride[0] / kTileSlices,
                     chunk->sites.begin % block_.stride[0] / kTileSites);
  };
  for (const Chunk& chunk : chunks_) stencil_order_[chunk.needs_halo ? 1 : 0].push_back(&chunk);
  for (auto& order : stencil_order_) std::ranges::stable_sort(order, {}, tile);
}

}  // namespace leapfield
