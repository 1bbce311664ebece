#include "sampler/cluster/bonds.hpp"

namespace leapfield {

Bonds::Bonds(const Block& block, bool with_ghost) {
  if (with_ghost) to_ghost = make_site_bits(block.volume);
  for (int axis = 0; axis < block.dimensions; ++axis) {
    backward[axis] = make_site_bits(block.volume);
    first_layer[axis] = make_site_bits(block.volume);
    const Index stride = block.stride[axis];
    for (Index start = 0; start < block.volume; start += stride * block.extent[axis]) {
      for (Index site = start; site < start + stride; ++site) insert(first_layer[axis], site);
    }
  }
}

}  // namespace leapfield
