// Complex transforms in either precision: FFTW's, unless a LineTransform is faster.
#pragma once

#include <fftw3.h>

#include <complex>
#include <memory>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "lattice/fourier/line_transform.hpp"

namespace leapfield {

/// Depends on the shape alone, so that the rounding is the same in every run.
inline bool leaves_to_fftw(Index extent, Index stride) {
  // A codelet reads half a cache line of each of its inputs, which at this stride all share one set.
  if (extent == 32 && stride % 512 == 0) return false;
  const bool has_fast_codelet = extent <= 16 || extent == 20 || extent == 32 || extent == 64;
  return has_fast_codelet || !suits_line_transform(extent);
}

/// An unnormalised one-dimensional transform, repeated over `loops`. Plans are estimated, never measured,
/// so that they and their rounding are the same in every run.
template <class Real>
class Plan {
 public:
  using Complex = std::complex<Real>;

  /// The arrays are not touched: they show only the alignment, and whether the transform is in place.
  Plan(Loop along, const std::vector<Loop>& repeats, int sign, Complex* in, Complex* out) {
    if (!leaves_to_fftw(along.count, along.in)) {
      lines_.emplace(along, repeats, sign);
      return;
    }
    const fftw_iodim64 axis{along.count, along.in, along.out};
    std::vector<fftw_iodim64> loops;
    loops.reserve(repeats.size());
    for (const Loop& loop : repeats) loops.push_back({loop.count, loop.in, loop.out});
    constexpr unsigned kFlags = FFTW_ESTIMATE | FFTW_DESTROY_INPUT;
    const auto count = static_cast<int>(loops.size());
    if constexpr (kSingle) {
      plan_.reset(fftwf_plan_guru64_dft(1, &axis, count, loops.data(), raw(in), raw(out), sign, kFlags),
                  fftwf_destroy_plan);
    } else {
      plan_.reset(fftw_plan_guru64_dft(1, &axis, count, loops.data(), raw(in), raw(out), sign, kFlags),
                  fftw_destroy_plan);
    }
    if (!plan_) throw std::runtime_error("FFTW could not plan a transform of this lattice");
  }

  /// Any thread may call this. It may destroy `in`.
  void operator()(Complex* in, Complex* out) const {
    if (lines_) return (*lines_)(in, out);
    if constexpr (kSingle) {
      fftwf_execute_dft(plan_.get(), raw(in), raw(out));
    } else {
      fftw_execute_dft(plan_.get(), raw(in), raw(out));
    }
  }

 private:
  static constexpr bool kSingle = std::is_same_v<Real, float>;
  static auto raw(Complex* values) { return reinterpret_cast<Real(*)[2]>(values); }

  std::shared_ptr<std::conditional_t<kSingle, fftwf_plan_s, fftw_plan_s>> plan_;
  std::optional<LineTransform<Real>> lines_;
};

}  // namespace leapfield
