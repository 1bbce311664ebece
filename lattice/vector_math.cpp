#include "lattice/vector_math.hpp"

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

void apply_to_all(Elementary function, double* values, Index count) {
  const hn::ScalableTag<double> d;
  for (Index i = 0; i < count; i += width()) {
    auto x = hn::LoadU(d, values + i);
    switch (function) {
      case Elementary::sin:
        x = hn::Sin(d, x);
        break;
      case Elementary::cos:
        x = hn::Cos(d, x);
        break;
      case Elementary::exp:
        x = hn::Exp(d, hn::Min(x, hn::Set(d, 706.0)));
        break;
      case Elementary::log:
        x = hn::Log(d, x);
        break;
      case Elementary::sqrt:
        x = hn::Sqrt(x);
        break;
    }
    hn::StoreU(x, d, values + i);
  }
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {

HWY_EXPORT(width);
HWY_EXPORT(apply_to_all);

int vector_width() { return HWY_DYNAMIC_DISPATCH(width)(); }

void apply(Elementary function, double* values, Index count) {
  HWY_DYNAMIC_DISPATCH(apply_to_all)(function, values, count);
}

}  // namespace leapfield
#endif
