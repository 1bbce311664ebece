// The Hartley transform along one axis: H(k) = Σ_x f(x) (cos kx + sin kx).
//
// Its waves are eigenvectors of the Laplacian, as Fourier's are. But they are real, so it works in place, and
// it is its own inverse but for a factor of the extent.
#pragma once

#include <functional>

#include "lattice/range.hpp"

namespace leapfield {

/// Transforms the first axis of boxes of `extent` × `stride` values. The method depends on the extent alone,
/// and FFTW's plans are estimated, so that the rounding is the same in every run.
template <class Real>
class AxisTransform {
 public:
  AxisTransform(Index extent, Index stride);

  /// Works in place on `count` values, which are whole boxes. Any thread may call this.
  void operator()(Real* values, Index count) const { transform_(values, count / box_); }

 private:
  Index box_;
  std::function<void(Real*, Index boxes)> transform_;
};

}  // namespace leapfield
