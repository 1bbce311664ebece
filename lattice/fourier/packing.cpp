#include "lattice/fourier/packing.hpp"

#include <utility>

#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lattice/fourier/packing.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class Real>
void interleave(const Real* real, const Real* imaginary, Real* packed, Index count) {
  const hn::ScalableTag<Real> d;
  constexpr Index kLanes = hn::MaxLanes(d);
  Index i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    hn::StoreInterleaved2(hn::LoadU(d, real + i), imaginary ? hn::LoadU(d, imaginary + i) : hn::Zero(d), d,
                          packed + 2 * i);
  }
  for (; i < count; ++i) {
    packed[2 * i] = real[i];
    packed[2 * i + 1] = imaginary ? imaginary[i] : 0;
  }
}

template <class Real>
void separate(const Real* packed, Real* real, Real* imaginary, Index count) {
  const hn::ScalableTag<Real> d;
  constexpr Index kLanes = hn::MaxLanes(d);
  Index i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    auto even = hn::Zero(d);
    auto odd = hn::Zero(d);
    hn::LoadInterleaved2(d, packed + 2 * i, even, odd);
    hn::StoreU(even, d, real + i);
    if (imaginary) hn::StoreU(odd, d, imaginary + i);
  }
  for (; i < count; ++i) {
    real[i] = packed[2 * i];
    if (imaginary) imaginary[i] = packed[2 * i + 1];
  }
}

// Highway dispatches functions but not templates, so these return the instances.
auto interleavers() { return std::pair(&interleave<float>, &interleave<double>); }
auto separators() { return std::pair(&separate<float>, &separate<double>); }

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {

HWY_EXPORT(interleavers);
HWY_EXPORT(separators);

template <class Real>
void pack(const Real* real, const Real* imaginary, Real* packed, Index count) {
  std::get<decltype(&pack<Real>)>(HWY_DYNAMIC_DISPATCH(interleavers)())(real, imaginary, packed, count);
}

template <class Real>
void unpack(const Real* packed, Real* real, Real* imaginary, Index count) {
  std::get<decltype(&unpack<Real>)>(HWY_DYNAMIC_DISPATCH(separators)())(packed, real, imaginary, count);
}

template void pack(const float*, const float*, float*, Index);
template void pack(const double*, const double*, double*, Index);
template void unpack(const float*, float*, float*, Index);
template void unpack(const double*, double*, double*, Index);

}  // namespace leapfield
#endif
