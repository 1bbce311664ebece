#include "lattice/fourier/hartley.hpp"

#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lattice/fourier/hartley.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Mixes a vector of W(k) with one of W(−k), whose complex values may lie in the opposite order.
template <bool kOpposite, class Tag>
HWY_INLINE void mix(Tag d, double* at_k, double* at_minus_k) {
  const auto ordered = [d](auto z) HWY_ATTR {
    return kOpposite && hn::MaxLanes(d) > 2 ? hn::Reverse2(d, hn::Reverse(d, z)) : z;
  };
  const auto here = hn::LoadU(d, at_k);
  const auto there = ordered(hn::LoadU(d, at_minus_k));
  const auto mean = hn::Set(d, 0.5) * (here + there);
  const auto swapped = hn::Reverse2(d, here - there);
  const auto weights = hn::OddEven(hn::Set(d, -0.5), hn::Set(d, 0.5));
  hn::StoreU(hn::MulAdd(weights, swapped, mean), d, at_k);
  hn::StoreU(ordered(hn::NegMulAdd(weights, swapped, mean)), d, at_minus_k);
}

void mix_along_axis(ComplexArrays arrays, Index extent, Index stride) {
  const hn::ScalableTag<double> whole;
  const hn::CappedTag<double, 2> single;
  constexpr Index kLanes = hn::MaxLanes(whole);
  const Index row = 2 * stride;
  const Index mixed = (extent - 1) / 2;
  for (Index array = 0; array < arrays.count; ++array) {
    auto* box = reinterpret_cast<double*>(arrays.data + array * arrays.pitch);
    for (const double* end = box + 2 * arrays.values; box < end; box += extent * row) {
      Index k = 1;
      for (; stride == 1 && k + kLanes / 2 <= mixed + 1; k += kLanes / 2)
        mix<true>(whole, box + 2 * k, box + 2 * (extent - k + 1) - kLanes);
      for (; k <= mixed; ++k) {
        Index i = 0;
        for (; i + kLanes <= row; i += kLanes)
          mix<false>(whole, box + k * row + i, box + (extent - k) * row + i);
        for (; i < row; i += 2) mix<false>(single, box + k * row + i, box + (extent - k) * row + i);
      }
    }
  }
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {

HWY_EXPORT(mix_along_axis);

void hartley_to_fourier(ComplexArrays arrays, Index extent, Index stride) {
  HWY_DYNAMIC_DISPATCH(mix_along_axis)(arrays, extent, stride);
}

}  // namespace leapfield
#endif
