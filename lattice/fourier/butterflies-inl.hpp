// The stages of a LineTransform, on vectors of complex values. Included once for each instruction set.
#if defined(LEAPFIELD_FOURIER_BUTTERFLIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LEAPFIELD_FOURIER_BUTTERFLIES_INL
#undef LEAPFIELD_FOURIER_BUTTERFLIES_INL
#else
#define LEAPFIELD_FOURIER_BUTTERFLIES_INL
#endif

#include <cmath>
#include <numbers>

#include "lattice/fourier/line_transform.hpp"
#include "lattice/simd.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Element t of a stage's input is the vector at `in + t * step`. Its output is contiguous.
template <class Real>
class Butterflies {
 public:
  using Tag = hn::ScalableTag<Real>;
  using Vector = hn::Vec<Tag>;
  using Stage = typename LineTransform<Real>::Stage;
  static constexpr Index kLanes = hn::MaxLanes(Tag());

  /// `ways` transforms are interleaved: as many as the earlier stages have made.
  static void run(const Stage& stage, int sign, Index ways, const Real* in, Index step, Real* out) {
    switch (stage.radix) {
      case 2:
        return small_stage<2>(stage, sign, ways, in, step, out);
      case 3:
        return small_stage<3>(stage, sign, ways, in, step, out);
      case 4:
        return small_stage<4>(stage, sign, ways, in, step, out);
      case 5:
        return small_stage<5>(stage, sign, ways, in, step, out);
      case 6:
        return small_stage<6>(stage, sign, ways, in, step, out);
      case 7:
        return small_stage<7>(stage, sign, ways, in, step, out);
      case kLargestSmallRadix:
        return small_stage<kLargestSmallRadix>(stage, sign, ways, in, step, out);
      default:
        return prime_stage(stage, sign, ways, in, step, out);
    }
  }

 private:
  /// The sign of the exponent is all in this, so that both directions share their code and tables.
  HWY_INLINE explicit Butterflies(int sign) : signs_(hn::OddEven(all(sign * 0.0), all(-sign * 0.0))) {}

  static HWY_INLINE Vector all(double value) { return hn::Set(Tag(), static_cast<Real>(value)); }
  static HWY_INLINE Vector at(const Real* value) { return hn::Set(Tag(), *value); }

  /// z times ±i.
  HWY_INLINE Vector quarter_turn(Vector z) const { return hn::Xor(hn::Reverse2(Tag(), z), signs_); }
  HWY_INLINE Vector turn(Vector z, Vector cosine, Vector sine) const {
    return hn::MulAdd(quarter_turn(z), sine, z * cosine);
  }

  /// The transform of `x`, in place. Once its loops are unrolled, the cosines and sines are constants.
  template <int kRadix>
  HWY_INLINE void butterfly(Vector* x) const {
    constexpr int kHalf = kRadix / 2;
    constexpr double kAngle = 2 * std::numbers::pi / kRadix;
    if constexpr (kRadix % 2 == 0) {
      Vector even[kHalf], odd[kHalf];
      HWY_UNROLL(4)
      for (Index j = 0; j < kHalf; ++j) even[j] = x[2 * j], odd[j] = x[2 * j + 1];
      butterfly<kHalf>(even);
      butterfly<kHalf>(odd);
      HWY_UNROLL(4)
      for (int k = 0; k < kHalf; ++k) {
        Vector turned = odd[k];
        if (4 * k == kRadix) {
          turned = quarter_turn(turned);
        } else if (k > 0) {
          turned = turn(turned, all(std::cos(kAngle * k)), all(std::sin(kAngle * k)));
        }
        x[k] = even[k] + turned;
        x[k + kHalf] = even[k] - turned;
      }
    } else if constexpr (kRadix > 1) {
      const Vector first = x[0];
      Vector sums[kHalf], differences[kHalf];
      HWY_UNROLL(4)
      for (int j = 1; j <= kHalf; ++j) {
        sums[j - 1] = x[j] + x[kRadix - j];
        differences[j - 1] = quarter_turn(x[j] - x[kRadix - j]);
        x[0] += sums[j - 1];
      }
      HWY_UNROLL(4)
      for (int k = 1; k <= kHalf; ++k) {
        Vector even = hn::MulAdd(sums[0], all(std::cos(kAngle * k)), first);
        Vector odd = differences[0] * all(std::sin(kAngle * k));
        HWY_UNROLL(4)
        for (int j = 2; j <= kHalf; ++j) {
          even = hn::MulAdd(sums[j - 1], all(std::cos(kAngle * (j * k % kRadix))), even);
          odd = hn::MulAdd(differences[j - 1], all(std::sin(kAngle * (j * k % kRadix))), odd);
        }
        x[k] = even + odd;
        x[kRadix - k] = even - odd;
      }
    }
  }

  template <int kRadix>
  static HWY_NOINLINE void small_stage(const Stage& stage, int sign, Index ways, const Real* in, Index step,
                                       Real* HWY_RESTRICT out) {
    const Butterflies with(sign);
    const Index rest = stage.rest;
    const Index apart = rest * ways * step;
    const Real* twiddles = stage.twiddles.data();
    for (Index p = 0; p < rest; ++p, twiddles += Index{2} * kRadix, out += (kRadix - 1) * ways * kLanes) {
      for (Index way = 0; way < ways; ++way, in += step, out += kLanes) {
        Vector x[kRadix];
        HWY_UNROLL(8)
        for (int j = 0; j < kRadix; ++j) x[j] = hn::LoadU(Tag(), in + j * apart);
        with.template butterfly<kRadix>(x);
        if (p > 0) {
          HWY_UNROLL(8)
          for (Index k = 1; k < kRadix; ++k)
            x[k] = with.turn(x[k], at(twiddles + 2 * k), at(twiddles + 2 * k + 1));
        }
        HWY_UNROLL(8)
        for (int k = 0; k < kRadix; ++k) hn::Store(x[k], Tag(), out + k * ways * kLanes);
      }
    }
  }

  /// A dense transform, folded: x[j] + x[−j] meets only cosines, and x[j] − x[−j] only sines.
  static HWY_NOINLINE void prime_stage(const Stage& stage, int sign, Index ways, const Real* in, Index step,
                                       Real* HWY_RESTRICT out) {
    const Butterflies with(sign);
    const Index radix = stage.radix;
    const Index half = radix / 2;
    const Index apart = stage.rest * ways * step;
    Vector sums[kLargestPrime / 2], differences[kLargestPrime / 2];
    for (Index p = 0; p < stage.rest; ++p, out += (radix - 1) * ways * kLanes) {
      const Real* twiddles = stage.twiddles.data() + 2 * p * radix;
      for (Index way = 0; way < ways; ++way, in += step, out += kLanes) {
        const auto put = [&](Vector z, Index k) HWY_ATTR {
          hn::Store(p == 0 ? z : with.turn(z, at(twiddles + 2 * k), at(twiddles + 2 * k + 1)), Tag(),
                    out + k * ways * kLanes);
        };
        const Vector first = hn::LoadU(Tag(), in);
        Vector total = first;
        for (Index j = 1; j <= half; ++j) {
          const Vector up = hn::LoadU(Tag(), in + j * apart);
          const Vector down = hn::LoadU(Tag(), in + (radix - j) * apart);
          total += sums[j - 1] = up + down;
          differences[j - 1] = with.quarter_turn(up - down);
        }
        put(total, 0);
        const Real* matrix = stage.matrix.data();
        for (Index k = 1; k <= half; k += kRowsAtOnce) {
          Vector even[kRowsAtOnce], odd[kRowsAtOnce];
          for (Index row = 0; row < kRowsAtOnce; ++row) even[row] = first, odd[row] = all(0);
          for (Index j = 0; j < half; ++j) {
            for (Index row = 0; row < kRowsAtOnce; ++row, matrix += 2) {
              even[row] = hn::MulAdd(sums[j], at(matrix), even[row]);
              odd[row] = hn::MulAdd(differences[j], at(matrix + 1), odd[row]);
            }
          }
          HWY_UNROLL(4)
          for (Index row = 0; row < kRowsAtOnce; ++row) {
            if (k + row > half) continue;
            put(even[row] + odd[row], k + row);
            put(even[row] - odd[row], radix - k - row);
          }
        }
      }
    }
  }

  Vector signs_;
};

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
