// Reading configurations that another program wrote into an HDF5 array.
#pragma once

#include "lattice/field.hpp"
#include "storage/hdf5.hpp"

namespace leapfield {

enum class ComponentAxis { unknown, first, last };

/// An array [n, L0, ...], [n, N, L0, ...] or [n, L0, ..., N] of any number type, compressed or not. The axis
/// n may be missing. Nothing but the reading of a field is collective.
class ForeignArray {
 public:
  /// `dataset` may be empty if only one in the file fits. Throws InputError if the shape fits the lattice in
  /// no way, or in two.
  ForeignArray(const std::filesystem::path& path, const std::string& dataset, const LatticeSize& size,
               int components, ComponentAxis axis);

  Index count() const { return count_; }
  /// Configurations that share a chunk, and so are best read together.
  Index chunk_rows() const;

  /// Whole configurations as [configuration, component, site].
  void read(Range configurations, double* out) const;
  /// Each rank's block of one configuration. Collective over the field's geometry.
  void read(Index configuration, Field& field) const;

  struct Layout {
    bool has_count;
    ComponentAxis axis;  ///< `unknown` if there is none
  };

 private:
  /// Reads all components of a box of sites, to `out[(configuration * N + component) * stride + site]`.
  void read_box(Range configurations, const h5::Box& sites, double* out, Index stride) const;

  LatticeSize size_;
  int components_;
  h5::Dataset phi_;
  Layout layout_{};
  Index count_;
};

}  // namespace leapfield
