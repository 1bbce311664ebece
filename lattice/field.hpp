// A rank's part of a real field with N components.
#pragma once

#include <span>

#include "lattice/aligned_array.hpp"
#include "lattice/geometry.hpp"

namespace leapfield {

/// Consecutive sites of all components: component `a` of site `i` is `data[a * stride + i]`.
/// A whole vector may be read past the end of each component.
struct Sites {
  const double* data;
  Index stride;
  int components;
  Index count;
};

/// From one component of that many values to the next. In floats it is an odd number of cache lines, so that
/// components do not compete for the same cache sets.
Index component_stride(Index values);

/// Each component holds the block's sites in row-major order, then the halo. Starts as zero. Move-only.
class Field {
 public:
  Field(const Geometry& geometry, int components);

  const Geometry& geometry() const { return *geometry_; }
  int components() const { return components_; }
  /// From one component to the next.
  Index stride() const { return stride_; }

  double* data(int component = 0) { return values_.data() + component * stride_; }
  const double* data(int component = 0) const { return values_.data() + component * stride_; }
  /// One component, without the halo.
  std::span<double> local(int component) { return {data(component), local_size()}; }
  std::span<const double> local(int component) const { return {data(component), local_size()}; }
  Sites sites(Range range) const { return {data() + range.begin, stride_, components_, range.size()}; }

  /// Takes the values, though not the halo, of a field of the same shape.
  void copy_from(const Field& other);

 private:
  std::size_t local_size() const { return geometry_->block().volume; }

  const Geometry* geometry_;
  int components_;
  Index stride_;
  AlignedArray<double> values_;
};

}  // namespace leapfield
