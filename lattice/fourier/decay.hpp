// The factor r by which each mode's recurrences decay from one slice to the next.
#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "lattice/aligned_array.hpp"
#include "lattice/threads.hpp"

namespace leapfield {

/// Modes are handled in lines: as many as fill a cache line. Tables are padded to whole lines with r = 0.
template <class Real>
struct Decay {
  static constexpr Index kLine = kCacheLine / sizeof(Real);
  /// A term with less weight than this is lost in rounding, and left out.
  static constexpr double kNegligible = std::numeric_limits<Real>::epsilon() / 16;

  /// Of r as it is rounded to Real, so that powers and recurrences meet without a step.
  std::vector<double> logarithm;
  /// For each line, the number of slices after which all its modes have decayed to nothing.
  std::vector<Index> reach;

  Real power(Index mode, Index exponent) const {
    const double value = exponent == 0 ? 1 : std::exp(logarithm[mode] * static_cast<double>(exponent));
    return value < kNegligible ? 0 : static_cast<Real>(value);
  }

  /// `entry(i)` for i in 0..size.
  template <class Entry>
  static AlignedArray<Real> tabulate(Index size, const Entry& entry) {
    AlignedArray<Real> table(size);
    parallel_for(size, 16 * size, [&](Index i) { table[i] = static_cast<Real>(entry(i)); });
    return table;
  }
  AlignedArray<Real> powers(Index exponent) const {
    return tabulate(std::ssize(logarithm), [&](Index mode) { return power(mode, exponent); });
  }
};

}  // namespace leapfield
