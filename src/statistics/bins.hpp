// Sums over bins of consecutive rows, for tables too wide or too long to keep row by row.
#pragma once

#include "statistics/quantity.hpp"

namespace leapfield {

/// Cuts each replica of an ensemble into bins of nearly equal length. Binning changes no mean, and the Γ
/// method on the bins finds what correlation is left between them.
class Bins {
 public:
  /// About `most` bins in all, or one for each row if there are fewer rows.
  Bins(const Ensemble& rows, std::size_t most);

  std::size_t size() const { return starts_.size() - 1; }
  /// The first row of a bin; for `size()`, the number of rows.
  std::size_t start(std::size_t bin) const { return starts_[bin]; }

  /// The mean over all rows, from the sum in each bin.
  Quantity mean(std::vector<double> sums) const;

 private:
  std::vector<std::size_t> starts_;
  std::shared_ptr<const Ensemble> ensemble_;
};

}  // namespace leapfield
