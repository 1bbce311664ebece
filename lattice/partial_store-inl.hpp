// Storing part of a vector. Included once for each instruction set.
#if defined(LEAPFIELD_LATTICE_PARTIAL_STORE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LEAPFIELD_LATTICE_PARTIAL_STORE_INL
#undef LEAPFIELD_LATTICE_PARTIAL_STORE_INL
#else
#define LEAPFIELD_LATTICE_PARTIAL_STORE_INL
#endif

#include "lattice/range.hpp"
#include "lattice/simd.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Stores fewer lanes than the vector has, by ever smaller halves.
template <class Tag>
HWY_INLINE void store_some(Tag /*d*/, hn::Vec<Tag> values, Index count, hn::TFromD<Tag>* to) {
  if constexpr (constexpr Index kHalf = hn::MaxLanes(Tag()) / 2; kHalf > 0) {
    const hn::Half<Tag> half;
    auto rest = hn::LowerHalf(half, values);
    if ((count & kHalf) != 0) {
      hn::StoreU(rest, half, to);
      rest = hn::UpperHalf(half, values);
      to += kHalf;
    }
    store_some(half, rest, count, to);
  }
}

/// Stores the first `count` lanes. A masked store would hold up the loads that overlap its whole vector, as
/// those of the next row do.
template <class Tag>
HWY_INLINE void store_first(Tag d, hn::Vec<Tag> values, Index count, hn::TFromD<Tag>* to) {
  count == Index{hn::MaxLanes(Tag())} ? hn::StoreU(values, d, to) : store_some(d, values, count, to);
}

/// Stores the chosen lanes and touches no others, which another thread may be writing. BlendedStore promises
/// that only where it is one instruction.
template <class Tag>
HWY_INLINE void store_chosen(Tag d, hn::Vec<Tag> values, hn::Mask<Tag> chosen, hn::TFromD<Tag>* to) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  hn::BlendedStore(values, chosen, d, to);
#else
  const auto flags = hn::IfThenElseZero(chosen, hn::Set(d, 1));
  for (std::size_t lane = 0; lane < hn::Lanes(d); ++lane) {
    if (hn::ExtractLane(flags, lane) != 0) to[lane] = hn::ExtractLane(values, lane);
  }
#endif
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
