#include "lattice/field.hpp"

#include <algorithm>

#include "lattice/traversal.hpp"

namespace leapfield {
namespace {

/// An odd number of cache lines, so that components do not compete for the same cache sets.
Index padded(Index sites) {
  constexpr Index kLine = kCacheLine / sizeof(double);
  return (divide_up(sites, kLine) | 1) * kLine;
}

}  // namespace

Field::Field(const Geometry& geometry, int components)
    : geometry_(&geometry),
      components_(components),
      stride_(padded(geometry.sites_with_halo())),
      values_(stride_ * components) {}

void Field::copy_from(const Field& other) {
  for_each_chunk(*this, [&](const Chunk& chunk) {
    for (int a = 0; a < components_; ++a) {
      std::copy_n(other.data(a) + chunk.sites.begin, chunk.sites.size(), data(a) + chunk.sites.begin);
    }
  });
}

}  // namespace leapfield
