// Sets of sites, as one bit a site.
#pragma once

#include <bit>

#include "lattice/aligned_array.hpp"

namespace leapfield {

static_assert(std::endian::native == std::endian::little);

/// Site i is bit i % 64 of word i / 64.
using Word = std::uint64_t;
using SiteBits = AlignedArray<Word>;
inline constexpr Index kWordSites = 64;
/// A set has whole cache lines, and so whole vectors, of words.
inline constexpr Index kLineSites = 8 * kCacheLine;

inline SiteBits make_site_bits(Index sites) { return SiteBits(round_up(sites, kLineSites) / kWordSites); }
inline void insert(SiteBits& set, Index site) { set[site / kWordSites] |= Word{1} << site % kWordSites; }
inline bool contains(const SiteBits& set, Index site) {
  return (set[site / kWordSites] >> site % kWordSites & 1) != 0;
}

/// A word with its first `count` bits set. Any count will do.
inline Word first_bits(Index count) {
  return count >= kWordSites ? ~Word{0} : (Word{1} << std::max<Index>(count, 0)) - 1;
}

}  // namespace leapfield
