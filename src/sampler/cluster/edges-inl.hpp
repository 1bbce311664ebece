// Joining the trees of many pairs of nodes, without a branch on the data. Included once for each target.
#if defined(LEAPFIELD_EDGES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LEAPFIELD_EDGES_INL
#undef LEAPFIELD_EDGES_INL
#else
#define LEAPFIELD_EDGES_INL
#endif

#include "sampler/cluster/forest.hpp"
#include "sampler/local/trials-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

/// Pairs of nodes waiting to be put in one tree.
class Edges {
 public:
  explicit Edges(Node* parent) : parent_(parent) {}

  /// 32 sites to a lane, from site `first` of the set on.
  static HWY_INLINE hn::Vec<Ints> half_words(const Word* set, Index first) {
    return hn::BitCast(Ints(), hn::LoadU(hn::ScalableTag<Word>(), set + (first >> 6)));
  }

  /// Adds those of `sites` that are in `chosen`, whose bit 0 is the first of them. `partner(from, bit,
  /// first)` gives the other ends of the sites `from`, which are at `bit` in `half_words(chosen, first)`.
  template <class Partner>
  HWY_INLINE void add(Range sites, const Word* chosen, const Partner& partner) {
    const Ints ints;
    const auto zero = hn::Zero(ints);
    for (Index first = 0; first < sites.size(); first += kSitesAtOnce) {
      // Less the bias of a float's exponent, which gives the place of a bit.
      const auto start =
          hn::ShiftLeft<5>(hn::Iota(ints, 0)) + hn::Set(ints, static_cast<Node>(sites.begin + first - 127));
      Index count = count_;
      for (auto left = half_words(chosen, first); !hn::AllTrue(ints, left == zero);) {
        const auto any = left != zero;
        const auto bit = left & hn::Neg(left);
        const auto from =
            start + hn::ShiftRight<23>(hn::BitCast(ints, hn::Abs(hn::ConvertTo(Singles(), bit))));
        count = keep(any, from, partner(from, bit, first), count);
        left ^= bit;
      }
      count_ = count;
      while (count_ >= kBatch) hook();
    }
  }

  void finish() {
    while (count_ > 0) hook();
  }

 private:
  static constexpr Index kBatch = 512;
  static constexpr Index kSitesAtOnce = 32 * kSingleLanes;
  static constexpr Index kCapacity = kBatch + kSitesAtOnce + kSingleLanes;

  HWY_INLINE Index keep(hn::Mask<Ints> which, hn::Vec<Ints> first, hn::Vec<Ints> second, Index count) {
    hn::StoreU(hn::Compress(first, which), Ints(), first_ + count);
    hn::StoreU(hn::Compress(second, which), Ints(), second_ + count);
    return count + static_cast<Index>(hn::CountTrue(Ints(), which));
  }

  /// One step of Rem's algorithm for every edge. Both ends move up their trees, and if they have not met, the
  /// higher is hung under the lower. If it hung elsewhere, that place and the lower are the edge's new ends.
  HWY_NOINLINE void hook() {
    const Ints ints;
    Node* parent = parent_;
    const Index count = count_;
    HWY_UNROLL(4)
    for (Index i = 0; i < count; ++i) {
      first_[i] = parent[parent[first_[i]]];
      second_[i] = parent[parent[second_[i]]];
    }
    Index apart = 0;
    for (Index i = 0; i < count; i += kSingleLanes) {
      const auto a = hn::Load(ints, first_ + i);
      const auto b = hn::Load(ints, second_ + i);
      apart = keep(hn::And(a != b, hn::FirstN(ints, count - i)), hn::Max(a, b), hn::Min(a, b), apart);
    }
    HWY_ALIGN Node hung_from[kCapacity];
    HWY_UNROLL(4)
    for (Index i = 0; i < apart; ++i) {
      Node& above = parent[first_[i]];
      const Node before = above;
      above = std::min(before, second_[i]);
      hung_from[i] = before;
    }
    Index kept = 0;
    for (Index i = 0; i < apart; i += kSingleLanes) {
      const auto above = hn::Load(ints, hung_from + i);
      const auto low = hn::Load(ints, second_ + i);
      const auto open = hn::And(above != hn::Load(ints, first_ + i), above != low);
      kept = keep(hn::And(open, hn::FirstN(ints, apart - i)), above, low, kept);
    }
    count_ = kept;
  }

  HWY_ALIGN Node first_[kCapacity];
  HWY_ALIGN Node second_[kCapacity];
  Node* parent_;
  Index count_ = 0;
};

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
