// 64-bit indices, and ranges of them.
#pragma once

#include <algorithm>
#include <cstdint>

namespace leapfield {

using Index = std::int64_t;

/// The indices from `begin` up to, but without, `end`.
struct Range {
  Index begin = 0;
  Index end = 0;

  Index size() const { return end - begin; }
  bool operator==(const Range&) const = default;
};

/// Part number `part` of 0..total cut into `parts` ranges, whose sizes differ by one at most.
inline Range share(Index total, Index parts, Index part) {
  const auto start = [&](Index i) { return i * (total / parts) + std::min(i, total % parts); };
  return {start(part), start(part + 1)};
}

/// Piece number `piece` of `whole` cut into ranges of `size`. The last may be shorter, and later ones are
/// empty.
inline Range piece_of(Range whole, Index size, Index piece) {
  const auto start = [&](Index i) { return std::min(whole.end, whole.begin + i * size); };
  return {start(piece), start(piece + 1)};
}

inline constexpr Index divide_up(Index count, Index unit) { return (count + unit - 1) / unit; }
inline constexpr Index round_up(Index count, Index unit) { return divide_up(count, unit) * unit; }

}  // namespace leapfield
