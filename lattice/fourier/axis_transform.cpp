#include "lattice/fourier/axis_transform.hpp"

#include <fftw3.h>

#include <memory>
#include <stdexcept>

#include "lattice/fourier/tile_transform.hpp"

namespace leapfield {
namespace {

/// Takes FFTW's three functions for one precision.
template <class Real>
auto by_fftw(Index extent, Index stride, auto make_plan, auto execute, auto destroy) {
  const fftw_iodim64 axis{extent, stride, stride};
  const fftw_iodim64 lines{stride, 1, 1};
  const fftw_r2r_kind kind = FFTW_DHT;
  Real untouched = 0;
  auto* const made =
      make_plan(1, &axis, 1, &lines, &untouched, &untouched, &kind, FFTW_ESTIMATE | FFTW_UNALIGNED);
  const std::shared_ptr<std::remove_pointer_t<decltype(made)>> plan(made, destroy);
  if (!plan) throw std::runtime_error("FFTW could not plan a transform of this lattice");
  return [=](Real* values, Index boxes) {
    for (; boxes > 0; --boxes, values += extent * stride) execute(plan.get(), values, values);
  };
}

}  // namespace

template <class Real>
AxisTransform<Real>::AxisTransform(Index extent, Index stride) : box_(extent * stride) {
  if (suits_tile_transform(extent)) {
    transform_ = TileTransform<Real>(extent, stride);
  } else if constexpr (std::is_same_v<Real, float>) {
    transform_ = by_fftw<Real>(extent, stride, fftwf_plan_guru64_r2r, fftwf_execute_r2r, fftwf_destroy_plan);
  } else {
    transform_ = by_fftw<Real>(extent, stride, fftw_plan_guru64_r2r, fftw_execute_r2r, fftw_destroy_plan);
  }
}

template class AxisTransform<float>;
template class AxisTransform<double>;

}  // namespace leapfield
