// Small transforms of vectors that stay in registers. Included once for each instruction set.
#if defined(LEAPFIELD_FOURIER_BUTTERFLIES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LEAPFIELD_FOURIER_BUTTERFLIES_INL
#undef LEAPFIELD_FOURIER_BUTTERFLIES_INL
#else
#define LEAPFIELD_FOURIER_BUTTERFLIES_INL
#endif

#include <cmath>
#include <numbers>
#include <utility>

#include "lattice/range.hpp"
#include "lattice/simd.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Vectors in memory, `step` reals apart.
template <class Real>
struct Vectors {
  using Tag = hn::ScalableTag<Real>;

  Real* at;
  Index step;

  /// Every `apart`-th from number `first` on.
  HWY_INLINE Vectors from(Index first, Index apart = 1) const {
    Real* start = at + first * step;
    asm("" : "+r"(start));  // Or the compiler keeps every multiple of the step, and runs out of registers.
    return {start, apart * step};
  }

  /// Returns where the first is, and drops it.
  HWY_INLINE Real* next() { return std::exchange(at, from(1).at); }

  template <int kCount>
  HWY_INLINE void load(hn::Vec<Tag>* x) {
    HWY_UNROLL(32)
    for (int j = 0; j < kCount; ++j) x[j] = hn::LoadU(Tag(), next());
  }
  template <int kCount>
  HWY_INLINE void store(const hn::Vec<Tag>* x) {
    HWY_UNROLL(32)
    for (int j = 0; j < kCount; ++j) hn::StoreU(x[j], Tag(), next());
  }
};

/// Once their loops are unrolled, the cosines and sines are constants.
template <class Real>
struct Butterflies {
  using Tag = hn::ScalableTag<Real>;
  using Vector = hn::Vec<Tag>;
  static constexpr int kLanes = hn::MaxLanes(Tag());

  /// Loads each input as late as it can, to leave it no time to be spilt.
  template <int kRadix>
  static HWY_INLINE void hartley(Vectors<Real> in, Vector* x) {
    constexpr int kHalf = kRadix / 2;
    if constexpr (kRadix % 2 == 0) {
      Vector even[kHalf], odd[kHalf];
      hartley<kHalf>(in.from(0, 2), even);
      hartley<kHalf>(in.from(1, 2), odd);
      HWY_UNROLL(16)
      for (int k = 0; k < kHalf; ++k) {
        if (4 * k % kRadix == 0) {
          x[k] = even[k] + odd[k];
          x[k + kHalf] = even[k] - odd[k];
        } else {
          twist<kRadix>(even[k], odd[k], odd[kHalf - k], k, x[k], x[k + kHalf]);
        }
      }
    } else {
      Vector evens[kHalf + 1], odds[kHalf + 1];
      in.template load<kRadix>(x);
      fold<kRadix>(x, evens, odds);
      x[0] = evens[0];
      HWY_UNROLL(8)
      for (int k = 1; k <= kHalf; ++k) x[k] = evens[k] + odds[k], x[kRadix - k] = evens[k] - odds[k];
    }
  }

  /// In place, with exp(−2πi jk/radix).
  template <int kRadix>
  static HWY_INLINE void fourier(Vector* re, Vector* im) {
    constexpr int kHalf = kRadix / 2;
    if constexpr (kRadix % 2 == 0) {
      Vector even_re[kHalf], even_im[kHalf], odd_re[kHalf], odd_im[kHalf];
      deal<kHalf>(re, even_re, odd_re);
      deal<kHalf>(im, even_im, odd_im);
      fourier<kHalf>(even_re, even_im);
      fourier<kHalf>(odd_re, odd_im);
      HWY_UNROLL(4)
      for (int k = 0; k < kHalf; ++k) {
        if (k == 0) {
          re[k] = even_re[k] + odd_re[k], re[k + kHalf] = even_re[k] - odd_re[k];
          im[k] = even_im[k] + odd_im[k], im[k + kHalf] = even_im[k] - odd_im[k];
        } else if (4 * k == kRadix) {
          re[k] = even_re[k] + odd_im[k], re[k + kHalf] = even_re[k] - odd_im[k];
          im[k] = even_im[k] - odd_re[k], im[k + kHalf] = even_im[k] + odd_re[k];
        } else {
          twist<kRadix>(even_re[k], odd_re[k], odd_im[k], k, re[k], re[k + kHalf]);
          twist<kRadix>(even_im[k], odd_im[k], odd_re[k], -k, im[k], im[k + kHalf]);
        }
      }
    } else {
      Vector evens_re[kHalf + 1], evens_im[kHalf + 1], odds_re[kHalf + 1], odds_im[kHalf + 1];
      fold<kRadix>(re, evens_re, odds_re);
      fold<kRadix>(im, evens_im, odds_im);
      re[0] = evens_re[0], im[0] = evens_im[0];
      HWY_UNROLL(8)
      for (int k = 1; k <= kHalf; ++k) {
        re[k] = evens_re[k] + odds_im[k], re[kRadix - k] = evens_re[k] - odds_im[k];
        im[k] = evens_im[k] - odds_re[k], im[kRadix - k] = evens_im[k] + odds_re[k];
      }
    }
  }

  /// Transposes a square of kLanes rows, by exchanging ever larger off-diagonal blocks.
  template <int kApart = 1>
  static HWY_INLINE void transpose(Vector* rows) {
    if constexpr (kApart < kLanes) {
      const Tag d;
      const hn::Repartition<double, Tag> wide;
      HWY_UNROLL(16)
      for (int i = 0; i < kLanes; ++i) {
        if ((i & kApart) != 0) continue;
        const Vector a = rows[i];
        const Vector b = rows[i + kApart];
        if constexpr (2 * kApart == kLanes) {
          rows[i] = hn::ConcatLowerLower(d, b, a);
          rows[i + kApart] = hn::ConcatUpperUpper(d, b, a);
        } else if constexpr (kApart * sizeof(Real) == 2 * sizeof(double)) {
          rows[i] = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(b), a);
          rows[i + kApart] = hn::OddEvenBlocks(b, hn::SwapAdjacentBlocks(a));
        } else if constexpr (kApart * sizeof(Real) == sizeof(double)) {
          rows[i] = hn::BitCast(d, hn::InterleaveLower(wide, hn::BitCast(wide, a), hn::BitCast(wide, b)));
          rows[i + kApart] =
              hn::BitCast(d, hn::InterleaveUpper(wide, hn::BitCast(wide, a), hn::BitCast(wide, b)));
        } else {
          rows[i] = hn::InterleaveLower(d, a, b);
          rows[i + kApart] = hn::InterleaveUpper(d, a, b);
        }
      }
      // Interleaving floats and then their pairs leaves the middle rows of each four exchanged.
      if constexpr (kApart == 2 && sizeof(Real) == sizeof(float)) {
        HWY_UNROLL(4)
        for (int i = 0; i < kLanes; i += 4) std::swap(rows[i + 1], rows[i + 2]);
      }
      transpose<2 * kApart>(rows);
    }
  }

 private:
  static HWY_INLINE Vector all(double value) { return hn::Set(Tag(), static_cast<Real>(value)); }
  template <int kRadix>
  static constexpr double kAngle = 2 * std::numbers::pi / kRadix;

  template <int kHalf>
  static HWY_INLINE void deal(const Vector* x, Vector* even, Vector* odd) {
    HWY_UNROLL(16)
    for (int j = 0; j < kHalf; ++j) even[j] = *x++, odd[j] = *x++;
  }

  /// base ± (a cos + b sin) at k steps of the radix, in three fused multiply-adds. The cosine is not zero.
  template <int kRadix>
  static HWY_INLINE void twist(Vector base, Vector a, Vector b, int k, Vector& plus, Vector& minus) {
    const Vector cosine = all(std::cos(kAngle<kRadix> * k));
    const Vector sum = hn::MulAdd(b, all(std::tan(kAngle<kRadix> * k)), a);
    plus = hn::MulAdd(sum, cosine, base);
    minus = hn::NegMulAdd(sum, cosine, base);
  }

  /// Σ x cos and Σ x sin for an odd radix and k up to half of it: x[j] + x[−j] meets only cosines, and
  /// x[j] − x[−j] only sines.
  template <int kRadix>
  static HWY_INLINE void fold(const Vector* x, Vector* evens, Vector* odds) {
    constexpr int kHalf = kRadix / 2;
    evens[0] = x[0];
    HWY_UNROLL(8)
    for (int j = 1; j <= kHalf; ++j) {
      const Vector sum = x[j] + x[kRadix - j];
      const Vector difference = x[j] - x[kRadix - j];
      evens[0] += sum;
      HWY_UNROLL(8)
      for (int k = 1; k <= kHalf; ++k) {
        const double angle = kAngle<kRadix> * (j * k % kRadix);
        evens[k] = hn::MulAdd(sum, all(std::cos(angle)), j == 1 ? x[0] : evens[k]);
        odds[k] = j == 1 ? difference * all(std::sin(angle))
                         : hn::MulAdd(difference, all(std::sin(angle)), odds[k]);
      }
    }
  }
};

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
