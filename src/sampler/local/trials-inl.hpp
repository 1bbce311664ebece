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

/// 2^16 exp(−cost) − leading, to within 0.42 if the cost is positive. A lower cost gives more.
HWY_INLINE hn::Vec<Singles> margin_of(hn::Vec<Singles> cost, const std::uint16_t* leading) {
  const Singles singles;
  cost = hn::Min(cost, hn::Set(singles, 16));
  // The cubic whose sixteenth power is closest to 2^16 exp(−cost).
  auto root = hn::Set(singles, -7.21850884e-05F);
  for (const float coefficient : {0.00388758816F, -0.1249898F, 1.99999928F}) {
    root = hn::MulAdd(root, cost, hn::Set(singles, coefficient));
  }
  for (int squarings = 0; squarings < 3; ++squarings) root = root * root;
  const auto bits = hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<std::uint16_t, Singles>(), leading));
  return hn::MulSub(root, root, hn::ConvertTo(singles, bits));
}

/// The outcomes of the 64 `Trials` that have these leading bits. `estimate(i)` is the vector of costs
/// from trial i on, in single precision. Where that is too close to call, about once in 20000, `passes(i)`
/// decides in double precision: so no outcome depends on the estimate's rounding.
template <class Estimate, class Passes>
HWY_INLINE Word try_word(const std::uint16_t* leading, const Estimate& estimate, const Passes& passes) {
  constexpr float kTooClose = 1.5;
  const Singles singles;
  const auto margin = [&](Index i) HWY_ATTR { return margin_of(estimate(i), leading + i); };
  Word passed = 0;
  auto closest = hn::Set(singles, kTooClose);
  HWY_UNROLL(4)
  for (Index i = 0; i < kWordSites; i += kSingleLanes) {
    const auto by = margin(i);
    passed |= to_bits(singles, by >= hn::Set(singles, kTooClose)) << i;
    closest = hn::Min(closest, hn::Abs(by));
  }
  if (HWY_LIKELY(hn::AllFalse(singles, closest < hn::Set(singles, kTooClose)))) return passed;
  Word open = 0;
  HWY_UNROLL(1)
  for (Index i = 0; i < kWordSites; i += kSingleLanes) {
    open |= to_bits(singles, hn::Abs(margin(i)) < hn::Set(singles, kTooClose)) << i;
  }
  for (; open != 0; open &= open - 1) {
    const int i = std::countr_zero(open);
    passed |= Word{passes(i)} << i;
  }
  return passed;
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
