// Planning a TileTransform. tiles.cpp carries it out.
#include "lattice/fourier/tile_transform.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

namespace leapfield {
namespace {

/// Beyond this, a tile outgrows a core's share of the cache.
constexpr Index kLongestLine = 65536;

/// Those of the fewest stages, with the first one's first. None if the extent has no such factors.
std::vector<int> radices_of(Index extent) {
  std::vector<int> best;
  const auto try_first = [&](int first) {
    if (extent % first != 0) return;
    std::vector<int> radices{first};
    Index rest = extent / first;
    for (const int radix : kLaterRadices) {
      for (; rest % radix == 0; rest /= radix) radices.push_back(radix);
    }
    if (rest == 1 && (best.empty() || radices.size() < best.size())) best = radices;
  };
  std::ranges::for_each(kFirstRadices, try_first);
  for (int prime = 17; best.empty() && prime <= kLargestPrime; prime += 2) try_first(prime);
  return best;
}

/// Rows a large power of two apart compete for a few sets of the first-level cache, which repeat every page.
Index panel_bytes(Index extent, Index stride_bytes) {
  constexpr Index kPage = 4096;
  constexpr Index kMostInSet = 24;
  const Index bytes = extent <= 128 ? 512 : 256;
  return stride_bytes % bytes == 0 && extent * std::gcd(stride_bytes, kPage) > kMostInSet * kPage ? bytes : 0;
}

template <class Real>
void append_root(std::vector<Real>& table, Index power, Index order) {
  const double angle = 2 * std::numbers::pi * static_cast<double>(power % order) / static_cast<double>(order);
  table.push_back(static_cast<Real>(std::cos(angle)));
  table.push_back(static_cast<Real>(std::sin(angle)));
}

}  // namespace

bool suits_tile_transform(Index extent) { return extent <= kLongestLine && !radices_of(extent).empty(); }

template <class Real>
TileTransform<Real>::TileTransform(Index line_extent, Index line_stride)
    : extent(line_extent),
      stride(line_stride),
      panel(panel_bytes(extent, stride * Index{sizeof(Real)}) / Index{sizeof(Real)}),
      starts{0} {
  const std::vector<int> radices = radices_of(extent);
  first_radix = radices[0];
  const Index half = std::ranges::count(kFirstRadices, first_radix) == 0 ? first_radix / 2 : 0;
  for (Index k = 1; k <= half; k += kRowsAtOnce) {
    for (Index j = 1; j <= half; ++j) {
      for (Index row = 0; row < kRowsAtOnce; ++row) append_root(matrix, j * (k + row), first_radix);
    }
  }
  Index length = first_radix;
  for (const int radix : std::span(radices).subspan(1)) {
    Stage& stage = later_stages.emplace_back(Stage{.radix = radix, .length = length});
    length *= radix;
    for (Index k = 1; 2 * k <= stage.length; ++k) {
      for (Index j = 0; j < radix; ++j) append_root(stage.twiddles, j * k, length);
    }
    const Index so_far = std::ssize(starts);
    for (Index i = so_far; i < radix * so_far; ++i) starts.push_back(starts[i - so_far] + extent / length);
  }
}

template TileTransform<float>::TileTransform(Index, Index);
template TileTransform<double>::TileTransform(Index, Index);

}  // namespace leapfield
