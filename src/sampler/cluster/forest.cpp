#include "sampler/cluster/forest.hpp"

#include <functional>
#include <numeric>
#include <utility>

#include "lattice/simd.hpp"
#include "lattice/threads.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/cluster/forest.cpp"
#include <hwy/foreach_target.h>

#include "sampler/cluster/edges-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

using Words = hn::ScalableTag<Word>;
using WordVector = hn::Vec<Words>;
constexpr Word kFirstLanes = ~Word{0} / ((Word{1} << kSingleLanes) - 1);
/// Sites that go through each stage together.
constexpr Index kPieceSites = 4096;
using PieceBits = std::array<Word, kPieceSites / kWordSites + 1>;

/// The bits from `site` on. Those before site 0 are zero.
HWY_INLINE WordVector bits_from(const Word* set, Index site) {
  site = std::max(site, -kLineSites);
  const Word* word = set + (site >> 6);
  const int shift = static_cast<int>(site & 63);
  return hn::ShiftRightSame(hn::LoadU(Words(), word), shift) |
         hn::ShiftLeftSame(hn::ShiftLeft<1>(hn::LoadU(Words(), word + 1)), 63 - shift);
}

/// In every lane, at least a vector's worth of the bits from `site` on.
HWY_INLINE hn::Vec<Ints> broadcast_bits(const Word* set, Index site) {
  std::int32_t bits = 0;
  hwy::CopyBytes<4>(reinterpret_cast<const std::uint8_t*>(set) + (site >> 3), &bits);
  return hn::Set(Ints(), kSingleLanes >= 8 ? bits : bits >> (site & 7));
}

/// The place of the highest bit of a positive number, which a float has in its exponent.
HWY_INLINE hn::Vec<Ints> highest_bit(hn::Vec<Ints> bits) {
  return hn::ShiftRight<23>(hn::BitCast(Ints(), hn::ConvertTo(Singles(), bits))) - hn::Set(Ints(), 127);
}

/// A run is a chain of bonds along the last axis, inside one vector of labels. At its one giver it takes the
/// label from behind, along the axis in whose `takes` that site is. If there is none, the run is a new tree.
template <int Dimensions>
struct Runs {
  PieceBits starts;
  PieceBits givers;
  std::array<PieceBits, Dimensions - 1> takes;

  /// Leaves in `pending` the bonds that may join trees that the labels keep apart.
  HWY_INLINE void find(const Block& block, const Bonds& bonds, Index slab_begin, Range sites,
                       SiteBits* pending) {
    constexpr int kLast = Dimensions - 1;
    const Words words;
    const WordVector first_lanes = hn::Set(words, kFirstLanes);
    for (Index site = sites.begin; site < sites.end; site += kWordSites * kLanes) {
      const Index word = site >> 6;
      const Index in_piece = (site - sites.begin) >> 6;
      WordVector inner[Dimensions];
      WordVector needed[Dimensions];
      for (int axis = 0; axis < Dimensions; ++axis) {
        needed[axis] = inner[axis] = hn::AndNot(hn::Load(words, &bonds.first_layer[axis][word]),
                                                hn::Load(words, &bonds.backward[axis][word]));
      }
      const WordVector in_run = hn::AndNot(first_lanes, inner[kLast]);
      needed[kLast] &= first_lanes;
      // Of four bonds around a plaquette, one at its highest site says nothing new.
      HWY_UNROLL(3)
      for (int slow = 0; slow < kLast; ++slow) {
        HWY_UNROLL(3)
        for (int fast = slow + 1; fast < Dimensions; ++fast) {
          const WordVector closed = inner[slow] & inner[fast] &
                                    bits_from(bonds.backward[fast].data(), site - block.stride[slow]) &
                                    bits_from(bonds.backward[slow].data(), site - block.stride[fast]);
          needed[slow] = hn::AndNot(fast == kLast ? closed & in_run : closed, needed[slow]);
          if (fast == kLast) needed[kLast] = hn::AndNot(closed, needed[kLast]);
        }
      }
      // A label can be taken only from an earlier vector of the same slab.
      WordVector taken[Dimensions];
      WordVector offers = hn::Zero(words);
      for (int axis = 0; axis < kLast; ++axis) {
        const Index stride = block.stride[axis];
        const bool in_slab = slab_begin == 0 || site - stride >= slab_begin;
        const Word within_reach = in_slab ? kFirstLanes * first_bits(std::min(stride, kSingleLanes)) : 0;
        taken[axis] = hn::AndNot(offers, needed[axis] & hn::Set(words, within_reach));
        offers |= taken[axis];
        hn::StoreU(taken[axis], words, &takes[axis][in_piece]);
      }
      // From each start, a borrow ripples up to the run's first offer, or to its end.
      const WordVector stops = offers | hn::Not(hn::ShiftRight<1>(in_run));
      const WordVector giving = hn::AndNot(stops - hn::Not(in_run), stops);
      hn::StoreU(hn::Not(in_run), words, &starts[in_piece]);
      hn::StoreU(giving, words, &givers[in_piece]);
      for (int axis = 0; axis < Dimensions; ++axis) {
        if (axis < kLast) needed[axis] = hn::AndNot(taken[axis] & giving, needed[axis]);
        if (!block.is_cut(axis)) needed[axis] |= hn::Load(words, &bonds.backward[axis][word]) ^ inner[axis];
        hn::Store(needed[axis], words, &pending[axis][word]);
      }
    }
  }

  HWY_INLINE void label(const Block& block, Range sites, Node* parent) const {
    const Ints ints;
    const auto up_to_lane = (hn::Set(ints, 2) << hn::Iota(ints, 0)) - hn::Set(ints, 1);
    std::array<const Node*, Dimensions - 1> behind;
    for (int axis = 0; axis < Dimensions - 1; ++axis) {
      behind[axis] = parent + std::max(sites.begin - block.stride[axis], -kPieceSites);
    }
    auto first_site = hn::Set(ints, static_cast<Node>(sites.begin));
    for (Index i = 0; i < sites.size(); i += kSingleLanes) {
      const auto start = highest_bit(broadcast_bits(starts.data(), i) & up_to_lane);
      const auto ahead = hn::BitCast(
          ints, hn::BitCast(Unsigned(), broadcast_bits(givers.data(), i)) >> hn::BitCast(Unsigned(), start));
      const auto giver = start + highest_bit(ahead & hn::Neg(ahead));
      auto labels = start + first_site;
      for (int axis = 0; axis < Dimensions - 1; ++axis) {
        labels =
            hn::IfThenElse(mask_at(ints, takes[axis].data(), i), hn::LoadU(ints, behind[axis] + i), labels);
      }
      hn::Store(hn::TableLookupLanes(labels, hn::IndicesFromVec(ints, giver)), ints,
                parent + sites.begin + i);
      first_site += hn::Set(ints, kSingleLanes);
    }
  }
};

/// Gives every site of the slab a parent, by vector code alone.
template <int Dimensions>
void plant_slab(const Block& block, const Bonds& bonds, Range slab, Node* parent, SiteBits* pending) {
  static_assert(kPieceSites <= Forest::kGhostNodes, "Labels that are not taken are read from before site 0.");
  Runs<Dimensions> runs;
  for (Index begin = slab.begin; begin < slab.end; begin += kPieceSites) {
    const Range sites{begin, std::min(begin + kPieceSites, slab.end)};
    runs.find(block, bonds, slab.begin, sites, pending);
    runs.label(block, sites, parent);
  }
}

void plant(const Block& block, const Bonds& bonds, Range slab, Node* parent, SiteBits* pending) {
  constexpr std::array kByDimensions{plant_slab<1>, plant_slab<2>, plant_slab<3>, plant_slab<4>};
  kByDimensions[block.dimensions - 1](block, bonds, slab, parent, pending);
}

/// Follows, and takes out of `pending`, the bonds that have both ends in `sites`.
void unite(const Block& block, const Bonds& bonds, Range sites, Node* parent, SiteBits* pending) {
  const Ints ints;
  Edges edges(parent);
  for (Index begin = sites.begin; begin < sites.end; begin += kPieceSites) {
    const Index end = std::min(begin + kPieceSites, round_up(sites.end, kLineSites));
    for (int axis = block.dimensions - 1; axis >= 0; --axis) {
      const Index back = block.stride[axis];
      const Index around = back * (block.extent[axis] - 1);
      const Word* wraps = &bonds.first_layer[axis][begin >> 6];
      Word* left_over = &pending[axis][begin >> 6];
      const Index words = (end - begin) >> 6;
      if (std::reduce(left_over, left_over + words, Word{0}, std::bit_or()) == 0) continue;
      PieceBits chosen;
      for (Index word = 0; word < words; ++word) chosen[word] = std::exchange(left_over[word], 0);
      if ((sites.begin > 0 && begin - back < sites.begin) ||
          (sites.end < block.volume && end + around > sites.end)) {
        for (Index word = 0, site = begin; word < words; ++word, site += kWordSites) {
          if (chosen[word] == 0) continue;
          left_over[word] = chosen[word] & ((wraps[word] & ~first_bits(sites.end - around - site)) |
                                            (~wraps[word] & first_bits(sites.begin + back - site)));
          chosen[word] ^= left_over[word];
        }
      }
      edges.add({begin, end}, chosen.data(),
                [&](hn::Vec<Ints> from, hn::Vec<Ints> bit, Index first) HWY_ATTR {
                  const auto is_inner = (Edges::half_words(wraps, first) & bit) == hn::Zero(ints);
                  return from + hn::IfThenElse(is_inner, hn::Set(ints, static_cast<Node>(-back)),
                                               hn::Set(ints, static_cast<Node>(around)));
                });
    }
  }
  edges.finish();
}

void tie_to_ghost(const Bonds& bonds, Range sites, Node* parent, Node ghost) {
  Edges edges(parent);
  parent[ghost] = ghost;
  edges.add(sites, &bonds.to_ghost[sites.begin >> 6],
            [&](hn::Vec<Ints>, hn::Vec<Ints>, Index) HWY_ATTR { return hn::Set(Ints(), ghost); });
  edges.finish();
}

/// Points those of `sites` whose parent is a site below `limit` at their roots.
void shorten_paths(Forest& forest, Range sites, Index limit) {
  const Ints ints;
  Node* parent = forest.parents();
  for (Index at = sites.begin; at < sites.end; at += kWordSites) {
    Word leaving = 0;
    for (Index i = 0; i < kWordSites; i += kSingleLanes) {
      const auto above = hn::BitCast(Unsigned(), hn::Load(ints, parent + at + i));
      leaving |= to_bits(Unsigned(), above < hn::Set(Unsigned(), static_cast<std::uint32_t>(limit))) << i;
    }
    for (leaving &= first_bits(sites.end - at); leaving != 0; leaving &= leaving - 1) {
      const auto site = static_cast<Node>(at + std::countr_zero(leaving));
      std::atomic_ref(parent[site]).store(forest.root(site), std::memory_order_relaxed);
    }
  }
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {
namespace {

HWY_EXPORT(plant);
HWY_EXPORT(unite);
HWY_EXPORT(tie_to_ghost);
HWY_EXPORT(shorten_paths);

/// Each slab has a ghost on a cache line of its own.
constexpr Node kGhostSpacing = kCacheLine / sizeof(Node);

}  // namespace

Forest::Forest(const Block& block, Index scratch_sites)
    : block_(block), nodes_(kGhostNodes + scratch_sites + kWordSites) {
  for (int axis = 0; axis < block.dimensions; ++axis) pending_[axis] = make_site_bits(block.volume);
}

Range Forest::slab(Index number) const {
  const Range lines = share(divide_up(block_.volume, kLineSites), slabs_, number);
  return {lines.begin * kLineSites, std::min(lines.end * kLineSites, block_.volume)};
}

void Forest::grow(const Bonds& bonds) {
  slabs_ = std::clamp<Index>(block_.volume / kValuesPerThread, 1,
                             std::min(thread_count(), kGhostNodes / kGhostSpacing));
  parallel_for(slabs_, block_.volume, [&](Index number) {
    HWY_DYNAMIC_DISPATCH(plant)(block_, bonds, slab(number), parents(), pending_.data());
    HWY_DYNAMIC_DISPATCH(unite)(block_, bonds, slab(number), parents(), pending_.data());
    if (!bonds.has_ghost()) return;
    const auto ghost = static_cast<Node>(-kGhostSpacing * (number + 1));
    HWY_DYNAMIC_DISPATCH(tie_to_ghost)(bonds, slab(number), parents(), ghost);
  });
  for (Index group = 2; group < 2 * slabs_; group *= 2) {
    parallel_for(divide_up(slabs_, group), block_.volume, [&](Index number) {
      const Range sites{slab(number * group).begin, slab(std::min((number + 1) * group, slabs_) - 1).end};
      HWY_DYNAMIC_DISPATCH(unite)(block_, bonds, sites, parents(), pending_.data());
    });
  }
}

void Forest::spread(Range slab, Range sites, std::uint8_t* values) {
  const Node* parent = parents();
  // Another slab's values are final only at its roots, which its own thread rewrites unchanged. And if
  // another thread moves a parent here, it is to a root.
  if (slab.begin > 0) HWY_DYNAMIC_DISPATCH(shorten_paths)(*this, sites, slab.begin);
  const auto copy = [values](Index from, Index to) {
    std::atomic_ref(values[to])
        .store(std::atomic_ref(values[from]).load(std::memory_order_relaxed), std::memory_order_relaxed);
  };
  constexpr Index kAtOnce = 16;
  Index site = sites.begin;
  for (; site + kAtOnce <= sites.end; site += kAtOnce) {
#pragma GCC unroll 16
    for (Index i = 0; i < kAtOnce; ++i) copy(parent[site + i], site + i);
  }
  for (; site < sites.end; ++site) copy(parent[site], site);
}

}  // namespace leapfield
#endif
