// The power |φ(k)|²/V of one field, from which propagators and correlators follow.
#pragma once

#include <optional>

#include "observables/slices.hpp"
#include "statistics/real_transform.hpp"

namespace leapfield {

/// Where each spectrum lies in a row of numbers. Each runs over the modes 0..L/2 of an axis, and is
/// summed over components unless said otherwise.
struct SpectrumLayout {
  SpectrumLayout(const LatticeSize& lattice, int components, bool all_momenta);

  /// Momenta along one axis alone.
  std::array<Range, kMaxDimensions> along{};
  /// The same along axis 0 for component 0, which a source singles out. Empty for one component.
  Range radial;
  /// Along axis 0, with the lowest momentum along a spatial axis (the mean of its two signs).
  std::array<Range, kMaxDimensions> moving{};
  /// Every momentum, in row-major order, with only the modes 0..L/2 of the last axis. Empty unless asked for.
  Range all;
  Index size = 0;
};

class Spectrometer {
 public:
  /// `layout.all` needs the whole lattice on one rank.
  Spectrometer(const Geometry& geometry, int components, const SpectrumLayout& layout);

  /// Fills a row of `layout.size` numbers. Collective.
  void measure(const Field& phi, std::span<double> row);

 private:
  SpectrumLayout layout_;
  Slices slices_;
  std::vector<RealTransform> transforms_;  // one for each axis
  std::optional<RealTransform> whole_;
};

}  // namespace leapfield
