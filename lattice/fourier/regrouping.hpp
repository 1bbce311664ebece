// Moving a field between the blocks of a row of ranks and their Spectrum layout, where axis 1 is cut.
#pragma once

#include <vector>

#include "lattice/geometry.hpp"
#include "lattice/strided_type.hpp"

namespace leapfield {

/// Collective over the ranks along axis 1.
class Regrouping {
 public:
  /// The components lie `site_stride` elements apart in the block's layout, and `mode_stride` in the other.
  Regrouping(const Geometry& geometry, MPI_Datatype element, int components, Index site_stride,
             Index mode_stride);

  void to_modes(const void* sites, void* modes) const { exchange(sites, site_boxes_, modes, mode_boxes_); }
  void to_sites(const void* modes, void* sites) const { exchange(modes, mode_boxes_, sites, site_boxes_); }

 private:
  using Boxes = std::vector<StridedType>;  // one for each rank of the row

  void exchange(const void* from, const Boxes& sent, void* to, const Boxes& received) const;

  Communicator row_;
  Boxes site_boxes_;
  Boxes mode_boxes_;
};

}  // namespace leapfield
