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
inline constexpr Index kSingleLanes = hn::MaxLanes(Singles());

template <class Tag>
HWY_INLINE hn::Mask<Tag> to_mask(Tag tag, Word bits) {
  return hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&bits));
}

template <class Tag>
HWY_INLINE Word to_bits(Tag tag, hn::Mask<Tag> mask) {
  Word bits = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

/// 2^(16 + y) to within 0.3, or more than 2^16 if y > 0. Gives 1/2 for what is not a number.
HWY_INLINE hn::Vec<Singles> threshold(hn::Vec<Singles> y) {
  const auto constant = [](float value) HWY_ATTR { return hn::Set(Singles(), value); };
  y = hn::IfThenElse(y > constant(-17), hn::Min(y, constant(1)), constant(-17));
  // The sum has the nearest integer to 16 + y in its lowest bits.
  const auto magic = constant(0x1.8p23F + 16);
  const auto rounded = y + magic;
  const auto rest = y - (rounded - magic);
  auto power = constant(0.00957009667F);  // the minimax quartic for 2^rest, right to 2.6e-6
  for (const float coefficient : {0.0559178599F, 0.24024745F, 0.693121815F, 0.999999261F}) {
    power = hn::MulAdd(power, rest, constant(coefficient));
  }
  return hn::BitCast(Singles(), hn::BitCast(Ints(), power) + hn::ShiftLeft<23>(hn::BitCast(Ints(), rounded)));
}

/// The outcomes of the 64 `Trials` that have these leading bits. `estimate(i)` is the vector of −cost / ln 2
/// from trial i on, in single precision. Where that is too close to call, about once in 20000, `passes(i)`
/// decides in double precision: so no outcome depends on the estimate's rounding.
template <class Estimate, class Passes>
HWY_INLINE Word try_word(const std::uint16_t* leading, const Estimate& estimate, const Passes& passes) {
  constexpr float kTooClose = 1.5;
  const Singles singles;
  const auto margin = [&](Index i) HWY_ATTR {
    const auto bits = hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<std::uint16_t, Singles>(), leading + i));
    return threshold(estimate(i)) - hn::ConvertTo(singles, bits);
  };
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
