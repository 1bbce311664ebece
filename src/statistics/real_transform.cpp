// The discrete Fourier transform of a real series, and its inverse.
#include "statistics/real_transform.hpp"

#include <fftw3.h>

#include <new>

namespace leapfield {

RealTransform::RealTransform(std::size_t length)
    : length_(length),
      values_(fftw_alloc_real(length), fftw_free),
      modes_(reinterpret_cast<std::complex<double>*>(fftw_alloc_complex(length / 2 + 1)), fftw_free),
      forward_(nullptr, fftw_destroy_plan),
      backward_(nullptr, fftw_destroy_plan) {
  if (!values_ || !modes_) throw std::bad_alloc();
  // Estimated plans are the same every time, and so are their results.
  const fftw_iodim64 axis{static_cast<std::ptrdiff_t>(length), 1, 1};
  auto* modes = reinterpret_cast<fftw_complex*>(modes_.get());
  forward_.reset(fftw_plan_guru64_dft_r2c(1, &axis, 0, nullptr, values_.get(), modes, FFTW_ESTIMATE));
  backward_.reset(fftw_plan_guru64_dft_c2r(1, &axis, 0, nullptr, modes, values_.get(), FFTW_ESTIMATE));
}

void RealTransform::forward() { fftw_execute(forward_.get()); }
void RealTransform::backward() { fftw_execute(backward_.get()); }

}  // namespace leapfield
