// The discrete Fourier transform of a real array, and its inverse.
#include "statistics/real_transform.hpp"

#include <fftw3.h>

#include <new>
#include <numeric>

namespace leapfield {

RealTransform::RealTransform(const std::vector<std::int64_t>& shape)
    : length_(std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies())),
      mode_count_(length_ / shape.back() * (shape.back() / 2 + 1)),
      values_(fftw_alloc_real(length_), fftw_free),
      modes_(reinterpret_cast<std::complex<double>*>(fftw_alloc_complex(mode_count_)), fftw_free),
      forward_(nullptr, fftw_destroy_plan),
      backward_(nullptr, fftw_destroy_plan) {
  if (!values_ || !modes_) throw std::bad_alloc();
  // Estimated plans are the same every time, and so are their results.
  const std::vector<int> extents(shape.begin(), shape.end());
  const auto rank = static_cast<int>(shape.size());
  auto* modes = reinterpret_cast<fftw_complex*>(modes_.get());
  forward_.reset(fftw_plan_dft_r2c(rank, extents.data(), values_.get(), modes, FFTW_ESTIMATE));
  backward_.reset(fftw_plan_dft_c2r(rank, extents.data(), modes, values_.get(), FFTW_ESTIMATE));
}

void RealTransform::forward() { fftw_execute(forward_.get()); }
void RealTransform::backward() { fftw_execute(backward_.get()); }

}  // namespace leapfield
