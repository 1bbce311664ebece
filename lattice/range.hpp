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

/// The part whose `share` holds `index`.
inline Index owner(Index total, Index parts, Index index) {
  const Index small = total / parts;
  const Index in_large_parts = (total % parts) * (small + 1);
  return index < in_large_parts ? index / (small + 1) : total % parts + (index - in_large_parts) / small;
}

inline constexpr Index divide_up(Index count, Index unit) { return (count + unit - 1) / unit; }
inline constexpr Index round_up(Index count, Index unit) { return divide_up(count, unit) * unit; }

}  // namespace leapfield
