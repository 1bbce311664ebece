#include "sampler/cluster/forest.hpp"

#include <atomic>

#include "lattice/simd.hpp"
#include "lattice/threads.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/cluster/forest.cpp"
#include <hwy/foreach_target.h>

#include "sampler/local/trials-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

constexpr Word kOneVector = (Word{1} << kSingleLanes) - 1;
constexpr Word kFirstLanes = ~Word{0} / kOneVector;

/// The 64 bits from `site` on. Those before site 0 are zero.
HWY_INLINE Word bits_from(const Word* set, Index site) {
  site = std::max(site, -kWordSites);
  const Word* word = set + (site >> 6);
  return static_cast<Word>((static_cast<__uint128_t>(word[1]) << 64 | word[0]) >> (site & 63));
}

/// The place of the highest bit, which a float has in its exponent.
HWY_INLINE hn::Vec<Ints> highest_bit(hn::Vec<Ints> bits) {
  return hn::ShiftRight<23>(hn::BitCast(Ints(), hn::ConvertTo(Singles(), bits))) - hn::Set(Ints(), 127);
}

/// Labels 64 sites. A run is a chain of bonds along the last axis, inside one vector, and begins at a bit of
/// `starts`. Its one bit in `givers` marks where it takes the label from behind, along the axis in whose
/// `takes` that bit is set. If there is none, the run is a new tree.
template <int Axes>
HWY_INLINE void label_word(Node* parent, Index site, Word starts, Word givers,
                           const std::array<Word, Axes>& takes, const Coordinates& stride) {
  const Ints ints;
  const auto up_to_lane = (hn::Set(ints, 2) << hn::Iota(ints, 0)) - hn::Set(ints, 1);
  HWY_UNROLL(4)
  for (Index i = 0; i < kWordSites; i += kSingleLanes) {
    const auto start = highest_bit(hn::Set(ints, static_cast<Node>(starts >> i)) & up_to_lane);
    const auto ahead = hn::Set(ints, static_cast<Node>(givers >> i & kOneVector)) >> start;
    const auto giver = start + highest_bit(ahead & hn::Neg(ahead));
    auto label = start + hn::Set(ints, static_cast<Node>(site + i));
    for (int axis = 0; axis < Axes; ++axis) {
      const Node* behind = parent + std::max(site - stride[axis], -kWordSites) + i;
      label = hn::IfThenElse(to_mask(ints, takes[axis] >> i), hn::LoadU(ints, behind), label);
    }
    hn::Store(hn::TableLookupLanes(label, hn::IndicesFromVec(ints, giver)), ints, parent + site + i);
  }
}

/// Gives every site of the slab a parent by vector code alone, and leaves in `pending` the bonds that may
/// still join two trees.
template <int Dimensions>
void plant_slab(const Block& block, const Bonds& bonds, Range slab, Node* parent, SiteBits* pending) {
  constexpr int kLast = Dimensions - 1;
  const Coordinates stride = block.stride;
  std::array<const Word*, Dimensions> all;
  std::array<const Word*, Dimensions> first_layer;
  std::array<Word*, Dimensions> left_over;
  std::array<Word, Dimensions> wraps_here;
  std::array<Word, Dimensions> from_earlier_vector;
  for (int axis = 0; axis < Dimensions; ++axis) {
    all[axis] = bonds.backward[axis].data();
    first_layer[axis] = bonds.first_layer[axis].data();
    left_over[axis] = pending[axis].data();
    wraps_here[axis] = block.is_cut(axis) ? 0 : ~Word{0};
    from_earlier_vector[axis] = kFirstLanes * first_bits(std::min(stride[axis], kSingleLanes));
  }
  for (Index site = slab.begin; site < slab.end; site += kWordSites) {
    const Index word = site >> 6;
    std::array<Word, Dimensions> inner;
    for (int axis = 0; axis < Dimensions; ++axis) inner[axis] = all[axis][word] & ~first_layer[axis][word];
    const Word in_run = inner[kLast] & ~kFirstLanes;
    // Of four bonds around a plaquette, one at its highest site says nothing new.
    std::array<Word, Dimensions> needed = inner;
    needed[kLast] &= kFirstLanes;
    for (int slow = 0; slow < kLast; ++slow) {
      for (int fast = slow + 1; fast < Dimensions; ++fast) {
        const Word closed = inner[slow] & inner[fast] & bits_from(all[fast], site - stride[slow]) &
                            bits_from(all[slow], site - stride[fast]);
        needed[slow] &= ~(fast == kLast ? closed & in_run : closed);
        if (fast == kLast) needed[kLast] &= ~closed;
      }
    }
    std::array<Word, kLast> takes{};
    Word offers = 0;
    for (int axis = 0; axis < kLast; ++axis) {
      const Word in_slab = ~first_bits(slab.begin + stride[axis] - site);
      takes[axis] = needed[axis] & from_earlier_vector[axis] & in_slab & ~offers;
      offers |= takes[axis];
    }
    // From each start, a borrow ripples up to the run's first offer, or to its end.
    const Word stops = offers | ~(in_run >> 1);
    const Word givers = stops & ~(stops - ~in_run);
    label_word<kLast>(parent, site, ~in_run, givers, takes, stride);
    for (int axis = 0; axis < kLast; ++axis) needed[axis] &= ~(takes[axis] & givers);
    for (int axis = 0; axis < Dimensions; ++axis) {
      left_over[axis][word] = needed[axis] | (all[axis][word] & ~inner[axis] & wraps_here[axis]);
    }
  }
}

void plant(const Block& block, const Bonds& bonds, Range slab, Node* parent, SiteBits* pending) {
  constexpr std::array kByDimensions{plant_slab<1>, plant_slab<2>, plant_slab<3>, plant_slab<4>};
  kByDimensions[block.dimensions - 1](block, bonds, slab, parent, pending);
}

/// Pairs of nodes waiting to be put in one tree.
class Edges {
 public:
  explicit Edges(Node* parent) : parent_(parent) {}

  /// Adds the sites of `chosen`, from `site` on. `partner(vector of sites, first bit)` gives the other ends.
  template <class Partner>
  HWY_INLINE void add(Index site, Word chosen, const Partner& partner) {
    const Ints ints;
    Index count = count_;
    HWY_UNROLL(4)
    for (Index i = 0; i < kWordSites; i += kSingleLanes) {
      const auto mask = to_mask(ints, chosen >> i);
      const auto sites = hn::Iota(ints, 0) + hn::Set(ints, static_cast<Node>(site + i));
      hn::StoreU(hn::Compress(sites, mask), ints, first_ + count);
      hn::StoreU(hn::Compress(partner(sites, i), mask), ints, second_ + count);
      count += hn::CountTrue(ints, mask);
    }
    count_ = count;
    while (count_ >= kBatch) hook();
  }

  void finish() {
    while (count_ > 0) hook();
  }

 private:
  static constexpr Index kBatch = 512;

  /// One step of Rem's algorithm for every edge, without a branch: the higher of the two parents is hung
  /// under the lower. If it hung elsewhere, that place and the lower are the edge's new ends.
  HWY_NOINLINE void hook() {
    Node* HWY_RESTRICT parent = parent_;
    Index kept = 0;
    for (Index i = 0, count = count_; i < count; ++i) {
      const Node a = parent[first_[i]];
      const Node b = parent[second_[i]];
      const Node low = std::min(a, b);
      const Node high = a ^ b ^ low;
      const Node above = parent[high];
      parent[high] = std::min(above, low);
      first_[kept] = above;
      second_[kept] = low;
      kept += static_cast<int>(above != high) & static_cast<int>(a != b) & static_cast<int>(above != low);
    }
    count_ = kept;
  }

  Node* parent_;
  Index count_ = 0;
  Node first_[kBatch + 2 * kWordSites];
  Node second_[kBatch + 2 * kWordSites];
};

/// Follows, and takes out of `pending`, the bonds that have both ends in `sites`.
void unite(const Block& block, const Bonds& bonds, Range sites, Node* parent, SiteBits* pending) {
  constexpr Index kSitesInCache = 4096;
  const Ints ints;
  Edges edges(parent);
  for (Index begin = sites.begin; begin < sites.end; begin += kSitesInCache) {
    const Index end = std::min(begin + kSitesInCache, sites.end);
    for (int axis = block.dimensions - 1; axis >= 0; --axis) {
      const Index back = block.stride[axis];
      const Index around = back * (block.extent[axis] - 1);
      const bool all_inside = (sites.begin == 0 || begin - back >= sites.begin) &&
                              (sites.end == block.volume || end + around <= sites.end);
      const Word* first_layer = bonds.first_layer[axis].data();
      Word* left_over = pending[axis].data();
      for (Index site = begin; site < end; site += kWordSites) {
        Word chosen = left_over[site >> 6];
        if (chosen == 0) continue;
        const Word wraps = first_layer[site >> 6];
        if (!all_inside) {
          chosen &= (wraps & first_bits(sites.end - around - site)) |
                    (~wraps & ~first_bits(sites.begin + back - site));
        }
        left_over[site >> 6] ^= chosen;
        edges.add(site, chosen, [&](hn::Vec<Ints> from, Index i) HWY_ATTR {
          return from + hn::IfThenElse(to_mask(ints, wraps >> i), hn::Set(ints, static_cast<Node>(around)),
                                       hn::Set(ints, static_cast<Node>(-back)));
        });
      }
    }
  }
  edges.finish();
}

void tie_to_ghost(const Bonds& bonds, Range sites, Node* parent, Node ghost) {
  Edges edges(parent);
  parent[ghost] = ghost;
  for (Index site = sites.begin; site < sites.end; site += kWordSites) {
    const Word chosen = bonds.to_ghost[site >> 6];
    if (chosen != 0)
      edges.add(site, chosen, [&](hn::Vec<Ints>, Index) HWY_ATTR { return hn::Set(Ints(), ghost); });
  }
  edges.finish();
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {
namespace {

HWY_EXPORT(plant);
HWY_EXPORT(unite);
HWY_EXPORT(tie_to_ghost);

/// Each slab has a ghost on a cache line of its own.
constexpr Node kGhostSpacing = kCacheLine / sizeof(Node);

}  // namespace

Forest::Forest(const Block& block, Index scratch_sites)
    : block_(block), nodes_(kGhostNodes + scratch_sites + kWordSites) {
  for (int axis = 0; axis < block.dimensions; ++axis) pending_[axis] = make_site_bits(block.volume);
}

Range Forest::slab(Index number) const {
  const Range words = share(divide_up(block_.volume, kWordSites), slabs_, number);
  return {words.begin * kWordSites, std::min(words.end * kWordSites, block_.volume)};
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

void Forest::spread(Range slab, Range sites, std::uint8_t* values) const {
  const Node* parent = parents();
  // Another slab's values are final only at its roots, which its own thread rewrites unchanged.
  const auto value = [values](Index node) { return std::atomic_ref(values[node]); };
  const auto before_slab = static_cast<std::uint32_t>(slab.begin);
  HWY_UNROLL(8)
  for (Index site = sites.begin; site < sites.end; ++site) {
    Node from = parent[site];
    if (HWY_UNLIKELY(static_cast<std::uint32_t>(from) < before_slab)) from = root(from);
    value(site).store(value(from).load(std::memory_order_relaxed), std::memory_order_relaxed);
  }
}

}  // namespace leapfield
#endif
