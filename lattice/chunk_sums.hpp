// Sums over a rank's chunks whose rounding does not depend on the threads, or grow with the volume.
#pragma once

#include <vector>

#include "lattice/compensated_sum.hpp"
#include "lattice/geometry.hpp"

namespace leapfield {

/// A table with a row for each chunk. Threads fill the rows; columns are then added in order.
class ChunkSums {
 public:
  ChunkSums(const Geometry& geometry, int columns)
      : first_(geometry.chunks().data()), columns_(columns), terms_(geometry.chunks().size() * columns) {}

  double* row(const Chunk& chunk) { return terms_.data() + (&chunk - first_) * columns_; }

  CompensatedSum total(int column = 0) const {
    CompensatedSum sum;
    for (std::size_t i = column; i < terms_.size(); i += columns_) sum += terms_[i];
    return sum;
  }

 private:
  const Chunk* first_;
  int columns_;
  std::vector<double> terms_;
};

}  // namespace leapfield
