// Which rows of each run to use.
#include "analysis/selection.hpp"

#include "lattice/input_error.hpp"

namespace leapfield {
namespace {

Rows strided(Index begin, Index end, Index stride) {
  return {begin, stride, end > begin ? (end - begin - 1) / stride + 1 : 0};
}

}  // namespace

void Selection::check() const {
  if (first < 0) throw InputError("--first must not be negative: trajectories count from 1.");
  if (last && *last < first) throw InputError("--last must not be below --first.");
  if (stride < 1) throw InputError("--stride must be at least 1.");
}

Rows Selection::among(Index rows) const {
  return strided(std::max<Index>(first - 1, 0), std::min(rows, last.value_or(rows)), stride);
}

Rows Selection::among(std::span<const Index> trajectories) const {
  const auto end = last ? std::ranges::upper_bound(trajectories, *last) : trajectories.end();
  return strided(std::ranges::lower_bound(trajectories, first) - trajectories.begin(),
                 end - trajectories.begin(), stride);
}

}  // namespace leapfield
