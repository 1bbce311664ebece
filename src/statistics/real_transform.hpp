// The discrete Fourier transform of a real series, and its inverse.
#pragma once

#include <complex>
#include <cstddef>
#include <memory>
#include <span>

struct fftw_plan_s;

namespace leapfield {

/// FFTW's one-dimensional real transforms with their two arrays. Neither direction is normalised. Make and
/// destroy it on one thread at a time; each object may then be used on a thread of its own.
class RealTransform {
 public:
  explicit RealTransform(std::size_t length);

  std::span<double> values() { return {values_.get(), length_}; }
  /// The modes from 0 to length/2.
  std::span<std::complex<double>> modes() { return {modes_.get(), length_ / 2 + 1}; }

  /// From `values`, which are kept, to `modes`.
  void forward();
  /// From `modes`, which are lost, to `values`.
  void backward();

 private:
  std::size_t length_;
  std::unique_ptr<double, void (*)(void*)> values_;
  std::unique_ptr<std::complex<double>, void (*)(void*)> modes_;
  std::unique_ptr<fftw_plan_s, void (*)(fftw_plan_s*)> forward_;
  std::unique_ptr<fftw_plan_s, void (*)(fftw_plan_s*)> backward_;
};

}  // namespace leapfield
