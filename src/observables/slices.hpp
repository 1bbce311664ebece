// Sums of a field over slices, plain and with the lowest momenta.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "lattice/field.hpp"

namespace leapfield {

/// Reads each site once. What it keeps is as long as the lattice's edges, and the same on every rank.
class Slices {
 public:
  Slices(const Geometry& geometry, int components);

  /// Collective.
  void project(const Field& phi);

  /// For each coordinate along `axis`, the sum over all sites that have it.
  std::span<const double> sums(int component, int axis) const;
  /// For each time slice, its sum with cos(2π x/L) (`part` 0) or sin (`part` 1) along a spatial axis.
  std::span<const double> moving(int component, int axis, int part) const;

 private:
  /// Scratch for a range of time slices, as local sums along each spatial axis.
  struct Piece {
    std::array<std::vector<double>, kMaxDimensions> slice;
    std::array<std::vector<double>, kMaxDimensions> total;
  };

  void project_times(const double* component, Range times, Piece& piece, double* results) const;
  Index moving_offset(int axis, int part) const;

  Block block_;
  std::array<std::array<std::vector<double>, 2>, kMaxDimensions> waves_;  // at the local coordinates
  std::array<Index, kMaxDimensions + 1> sums_offset_{};
  Index component_size_;
  std::vector<double> results_;
  std::vector<Piece> pieces_;
};

}  // namespace leapfield
