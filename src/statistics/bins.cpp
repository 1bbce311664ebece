// Sums over bins of consecutive rows, for tables too wide or too long to keep row by row.
#include "statistics/bins.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace leapfield {

Bins::Bins(const Ensemble& rows, std::size_t most) : starts_{0} {
  const std::size_t total = std::reduce(rows.replicas.begin(), rows.replicas.end());
  const std::size_t width = std::max<std::size_t>(1, (total + most - 1) / most);
  Ensemble binned{.spacing = rows.spacing * width};
  for (const std::size_t length : rows.replicas) {
    const std::size_t first = starts_.back();
    const std::size_t count = (length + width - 1) / width;
    for (std::size_t bin = 1; bin <= count; ++bin) starts_.push_back(first + bin * length / count);
    binned.replicas.push_back(count);
  }
  ensemble_ = std::make_shared<Ensemble>(std::move(binned));
}

Quantity Bins::mean(std::vector<double> sums) const {
  const double width = static_cast<double>(starts_.back()) / size();
  const double mean = mean_of(sums) / width;
  // Neither a bin's extra row nor rounding may pass for a fluctuation.
  for (std::size_t bin = 0; bin < size(); ++bin) {
    const double excess = (sums[bin] - mean * (starts_[bin + 1] - starts_[bin])) / width;
    sums[bin] = std::abs(excess) < 1e-13 * std::abs(mean) ? mean : mean + excess;
  }
  return Quantity::mean(ensemble_, std::move(sums));
}

}  // namespace leapfield
