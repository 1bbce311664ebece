// Which rows of each run to use.
#pragma once

#include <optional>
#include <span>

#include "lattice/range.hpp"

namespace leapfield {

/// Rows `first`, `first + stride`, ... of a source.
struct Rows {
  Index first = 0;
  Index stride = 1;
  Index count = 0;

  Index operator[](Index i) const { return first + i * stride; }
};

/// Trajectory numbers, both included. A foreign array's rows count from 1.
struct Selection {
  Index first = 1;
  std::optional<Index> last;
  Index stride = 1;  ///< in stored rows

  /// Throws InputError.
  void check() const;
  /// Of a history, whose row i is trajectory i + 1.
  Rows among(Index rows) const;
  Rows among(std::span<const Index> trajectories) const;
};

}  // namespace leapfield
