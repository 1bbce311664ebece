// Sixty-four trials at once, and the way between vector masks and words. Included once for each target.
#if defined(LEAPFIELD_TRIALS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LEAPFIELD_TRIALS_INL
#undef LEAPFIELD_TRIALS_INL
#else
#define LEAPFIELD_TRIALS_INL
#endif

#include "kernels/lanes-inl.hpp"
#include "sampler/local/site_bits.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

using Singles = hn::ScalableTag<float>;
using Ints = hn::RebindToSigned<Singles>;
using Unsigned = hn::RebindToUnsigned<Singles>;
inline constexpr Index kSingleLanes = hn::MaxLanes(Singles());

template <class Tag>
HWY_INLINE hn::Mask<Tag> to_mask(Tag tag, Word bits) {
  return hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&bits));
}

/// The lanes that the bits of `set` choose, from bit `first` on, which is a multiple of their number.
template <class Tag>
HWY_INLINE hn::Mask<Tag> mask_at(Tag tag, const Word* set, Index first) {
  const std::uint8_t* bytes = reinterpret_cast<const std::uint8_t*>(set) + (first >> 3);
  return hn::MaxLanes(tag) >= 8 ? hn::LoadMaskBits(tag, bytes) : to_mask(tag, *bytes >> (first & 7));
}

template <class Tag>
HWY_INLINE Word to_bits(Tag tag, hn::Mask<Tag> mask) {
  Word bits = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

/// Turns costs into 2^16 exp(−cost) − leading, to within 0.42 if the cost is positive. A lower cost gives
/// more. The vectors go side by side, to hide the latency of each step.
template <std::size_t kVectors>
HWY_INLINE void to_margins(std::array<hn::Vec<Singles>, kVectors>& costs, const std::uint16_t* leading) {
  const Singles singles;
  std::array<hn::Vec<Singles>, kVectors> roots;
  for (std::size_t i = 0; i < kVectors; ++i) {
    costs[i] = hn::Min(costs[i], hn::Set(singles, 16));
    roots[i] = hn::Set(singles, -7.21850884e-05F);
  }
  // The cubic whose sixteenth power is closest to 2^16 exp(−cost).
  for (const float coefficient : {0.00388758816F, -0.1249898F, 1.99999928F}) {
    for (std::size_t i = 0; i < kVectors; ++i)
      roots[i] = hn::MulAdd(roots[i], costs[i], hn::Set(singles, coefficient));
  }
  for (int squarings = 0; squarings < 3; ++squarings) {
    for (auto& root : roots) root *= root;
  }
  for (std::size_t i = 0; i < kVectors; ++i) {
    const auto bits = hn::LoadU(hn::Rebind<std::uint16_t, Singles>(), leading + i * kSingleLanes);
    costs[i] = hn::MulSub(roots[i], roots[i], hn::ConvertTo(singles, hn::PromoteTo(Ints(), bits)));
  }
}

/// The outcomes of the 64 `Trials` that have these leading bits. `estimate(i)` is the vector of costs
/// from trial i on, in single precision. Where that is too close to call, about once in 20000, `passes(i)`
/// decides in double precision: so no outcome depends on the estimate's rounding.
template <class Estimate, class Passes>
HWY_INLINE Word try_word(const std::uint16_t* leading, const Estimate& estimate, const Passes& passes) {
  constexpr Index kVectors = 4;
  const Singles singles;
  const auto too_close = hn::Set(singles, 1.5F);
  Word passed = 0;
  for (Index first = 0; first < kWordSites; first += kVectors * kSingleLanes) {
    std::array<hn::Vec<Singles>, kVectors> margins;
    for (Index i = 0; i < kVectors; ++i) margins[i] = estimate(first + i * kSingleLanes);
    to_margins(margins, leading + first);
    const auto bits_where = [&](const auto& holds) HWY_ATTR {
      Word bits = 0;
      for (Index i = 0; i < kVectors; ++i) bits |= to_bits(singles, holds(margins[i])) << i * kSingleLanes;
      return bits << first;
    };
    passed |= bits_where([&](auto margin) HWY_ATTR { return margin >= too_close; });
    const auto closest = hn::Min(hn::Min(hn::Abs(margins[0]), hn::Abs(margins[1])),
                                 hn::Min(hn::Abs(margins[2]), hn::Abs(margins[3])));
    if (HWY_LIKELY(hn::AllFalse(singles, closest < too_close))) continue;
    Word open = bits_where([&](auto margin) HWY_ATTR { return hn::Abs(margin) < too_close; });
    for (; open != 0; open &= open - 1)
      passed |= Word{passes(std::countr_zero(open))} << std::countr_zero(open);
  }
  return passed;
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
