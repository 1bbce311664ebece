#include "lattice/block.hpp"

#include <functional>
#include <numeric>

namespace leapfield {

Index volume_of(const LatticeSize& size) {
  return std::accumulate(size.begin(), size.end(), Index{1}, std::multiplies<>());
}

Block::Block(const LatticeSize& lattice, ProcessGrid process_grid, int rank)
    : dimensions(static_cast<int>(lattice.size())),
      grid(process_grid),
      position{rank / process_grid[1], rank % process_grid[1]} {
  for (int axis = kMaxDimensions - 1; axis >= 0; --axis) {
    size[axis] = axis < dimensions ? lattice[axis] : 1;
    const Range held = is_cut(axis) ? share(size[axis], grid[axis], position[axis]) : Range{0, size[axis]};
    origin[axis] = held.begin;
    extent[axis] = held.size();
    stride[axis] = volume;
    volume *= held.size();
  }
}

int Block::neighbour_rank(int axis, int direction) const {
  ProcessGrid beside = position;
  beside[axis] = (beside[axis] + direction + grid[axis]) % grid[axis];
  return beside[0] * grid[1] + beside[1];
}

Coordinates Block::coordinates(Index site) const {
  Coordinates local{};
  for (int axis = 0; axis < dimensions; ++axis) local[axis] = site / stride[axis] % extent[axis];
  return local;
}

Index Block::global_site(Index site) const {
  const Index plane = size[1] * stride[1];
  if (!is_cut(1)) return origin[0] * plane + site;
  return (origin[0] + site / stride[0]) * plane + origin[1] * stride[1] + site % stride[0];
}

}  // namespace leapfield
