#include "lattice/field.hpp"

#include <algorithm>

#include "lattice/traversal.hpp"

namespace leapfield {

Index component_stride(Index values) {
  constexpr Index kLine = kCacheLine / sizeof(float);
  return (divide_up(values, kLine) | 1) * kLine;
}

Field::Field(const Geometry& geometry, int components)
    : geometry_(&geometry),
      components_(components),
      stride_(component_stride(geometry.sites_with_halo())),
      values_(stride_ * components) {}

void Field::copy_from(const Field& other) {
  for_each_chunk(*this, [&](const Chunk& chunk) {
    for (int a = 0; a < components_; ++a) {
      std::copy_n(other.data(a) + chunk.sites.begin, chunk.sites.size(), data(a) + chunk.sites.begin);
    }
  });
}

}  // namespace leapfield
