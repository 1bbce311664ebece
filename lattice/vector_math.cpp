#include "lattice/vector_math.hpp"

#include <algorithm>
#include <cmath>

#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lattice/vector_math.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

int width() { return static_cast<int>(hn::Lanes(hn::ScalableTag<double>())); }

/// Highway's functions give finite rubbish outside their ranges, which a diverging trajectory could turn
/// into a low action. There the C library takes over, for those lanes alone: spare lanes hold anything.
template <class Fast>
HWY_INLINE void map(const double* values, double* out, Index count, double lowest, double highest,
                    const Fast& fast, double (*slow)(double)) {
  const hn::ScalableTag<double> d;
  for (Index i = 0; i < count; i += width()) {
    const auto x = hn::LoadU(d, values + i);
    hn::StoreU(fast(d, x), d, out + i);
    if (hn::AllTrue(d, hn::And(x >= hn::Set(d, lowest), x <= hn::Set(d, highest)))) continue;
    double lanes[hn::MaxLanes(d)];
    hn::StoreU(x, d, lanes);
    for (int lane = 0; lane < width(); ++lane) {
      if (const bool in_range = lanes[lane] >= lowest && lanes[lane] <= highest; !in_range)
        out[i + lane] = slow(lanes[lane]);
    }
  }
}

void apply_to_all(Elementary function, const double* values, double* out, Index count) {
  switch (function) {
    case Elementary::sin:
      return map(
          values, out, count, -3e4, 3e4, [](auto d, auto x) HWY_ATTR { return hn::Sin(d, x); }, std::sin);
    case Elementary::cos:
      return map(
          values, out, count, -3e4, 3e4, [](auto d, auto x) HWY_ATTR { return hn::Cos(d, x); }, std::cos);
    case Elementary::exp:
      return map(
          values, out, count, -700, 700, [](auto d, auto x) HWY_ATTR { return hn::Exp(d, x); }, std::exp);
    case Elementary::log:
      return map(
          values, out, count, 1e-300, 1e300, [](auto d, auto x) HWY_ATTR { return hn::Log(d, x); }, std::log);
    case Elementary::sqrt:
      return map(values, out, count, 0, 1e300, [](auto, auto x) HWY_ATTR { return hn::Sqrt(x); }, std::sqrt);
  }
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {

HWY_EXPORT(width);
HWY_EXPORT(apply_to_all);

int vector_width() { return HWY_DYNAMIC_DISPATCH(width)(); }

void apply(Elementary function, const double* values, double* out, Index count) {
  HWY_DYNAMIC_DISPATCH(apply_to_all)(function, values, out, count);
}

}  // namespace leapfield
#endif
