#include "lattice/fourier/regrouping.hpp"

#include "lattice/fourier/spectrum.hpp"

namespace leapfield {

Regrouping::Regrouping(const Geometry& geometry, MPI_Datatype element, int components, Index site_stride,
                       Index mode_stride)
    : row_(geometry.ranks_along(1)) {
  const Block& block = geometry.block();
  const Spectrum ours(block);
  for (int rank = 0; rank < row_.size(); ++rank) {
    const Spectrum theirs(block, rank);
    const Range their_rows = share(block.size[1], row_.size(), rank);
    site_boxes_.push_back(StridedType(element,
                                      {{theirs.columns.size(), 1},
                                       {block.extent[1], block.stride[1]},
                                       {theirs.slices.size(), block.stride[0]},
                                       {components, site_stride}},
                                      theirs.slices.begin * block.stride[0] + theirs.columns.begin));
    mode_boxes_.push_back(StridedType(element,
                                      {{their_rows.size() * ours.columns.size(), 1},
                                       {ours.slices.size(), ours.modes()},
                                       {components, mode_stride}},
                                      their_rows.begin * ours.columns.size()));
  }
}

void Regrouping::exchange(const void* from, const Boxes& sent, void* to, const Boxes& received) const {
  const auto handles = [](const Boxes& boxes) {
    std::vector<MPI_Datatype> types;
    types.reserve(boxes.size());
    for (const StridedType& box : boxes) types.push_back(box.handle());
    return types;
  };
  const std::vector<int> ones(row_.size(), 1);
  const std::vector<int> zeros(row_.size(), 0);
  MPI_Alltoallw(from, ones.data(), zeros.data(), handles(sent).data(), to, ones.data(), zeros.data(),
                handles(received).data(), row_.handle());
}

}  // namespace leapfield
