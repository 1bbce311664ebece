// The discrete Fourier transform of a real array, and its inverse.
#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

struct fftw_plan_s;

namespace leapfield {

/// FFTW's real transforms with their two arrays. Neither direction is normalised. Make and
/// destroy it on one thread at a time; each object may then be used on a thread of its own.
class RealTransform {
 public:
  /// The shape is row-major.
  explicit RealTransform(const std::vector<std::int64_t>& shape);
  explicit RealTransform(std::int64_t length) : RealTransform(std::vector{length}) {}

  std::span<double> values() { return {values_.get(), length_}; }
  /// Along the last axis, only the modes from 0 to half its length.
  std::span<std::complex<double>> modes() { return {modes_.get(), mode_count_}; }

  /// From `values`, which are kept, to `modes`.
  void forward();
  /// From `modes`, which are lost, to `values`.
  void backward();

 private:
  std::size_t length_;
  std::size_t mode_count_;
  std::unique_ptr<double, void (*)(void*)> values_;
  std::unique_ptr<std::complex<double>, void (*)(void*)> modes_;
  std::unique_ptr<fftw_plan_s, void (*)(fftw_plan_s*)> forward_;
  std::unique_ptr<fftw_plan_s, void (*)(fftw_plan_s*)> backward_;
};

}  // namespace leapfield
