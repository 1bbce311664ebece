// The stages of a TileTransform. Included once for each instruction set.
#if defined(LEAPFIELD_FOURIER_STAGES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LEAPFIELD_FOURIER_STAGES_INL
#undef LEAPFIELD_FOURIER_STAGES_INL
#else
#define LEAPFIELD_FOURIER_STAGES_INL
#endif

#include <algorithm>

#include "lattice/fourier/butterflies-inl.hpp"
#include "lattice/fourier/tile_transform.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

template <class Real>
class Stages {
 public:
  using Tag = hn::ScalableTag<Real>;
  static constexpr int kLanes = hn::MaxLanes(Tag());

  /// `tile` has room for the extent.
  HWY_INLINE Stages(const TileTransform<Real>& plan, Real* tile) : plan_(plan), tile_(tile) {}

  /// `out` may be `in`.
  HWY_INLINE void operator()(Vectors<Real> in, Vectors<Real> out) const {
    const Vectors<Real> between{tile_, kLanes};
    kFirst[plan_.first_radix](plan_, in, plan_.later_stages.empty() ? out : between);
    for (const Stage& stage : plan_.later_stages)
      kLater[stage.radix](stage, plan_.extent, tile_, &stage == &plan_.later_stages.back() ? out : between);
  }

 private:
  using Vector = hn::Vec<Tag>;
  using Stage = typename TileTransform<Real>::Stage;
  using First = void (*)(const TileTransform<Real>&, Vectors<Real>, Vectors<Real>);
  using Later = void (*)(const Stage&, Index, Real*, Vectors<Real>);

  template <int kRadix>
  static HWY_INLINE void hartley(Vectors<Real> in, Vectors<Real> out) {
    Vector x[kRadix];
    Butterflies<Real>::template hartley<kRadix>(in, x);
    out.template store<kRadix>(x);
  }

  template <int kRadix>
  static void first_stage(const TileTransform<Real>& plan, Vectors<Real> in, Vectors<Real> out) {
    const Index apart = std::ssize(plan.starts);
    for (const Index start : plan.starts) {
      hartley<kRadix>(in.from(start, apart), out);
      out = out.from(kRadix);
    }
  }

  /// The sums of Butterflies::fold, in loops.
  static void prime_stage(const TileTransform<Real>& plan, Vectors<Real> in, Vectors<Real> out) {
    const Index radix = plan.first_radix;
    const Index half = radix / 2;
    Vector sums[kLargestPrime / 2], differences[kLargestPrime / 2];
    for (const Index start : plan.starts) {
      const Vectors<Real> x = in.from(start, std::ssize(plan.starts));
      const Vector first = hn::LoadU(Tag(), x.at);
      Vector total = first;
      for (Index j = 1; j <= half; ++j) {
        const Vector up = hn::LoadU(Tag(), x.from(j).at);
        const Vector down = hn::LoadU(Tag(), x.from(radix - j).at);
        total += sums[j - 1] = up + down;
        differences[j - 1] = up - down;
      }
      hn::StoreU(total, Tag(), out.at);
      const Real* matrix = plan.matrix.data();
      for (Index k = 1; k <= half; k += kRowsAtOnce) {
        Vector evens[kRowsAtOnce], odds[kRowsAtOnce];
        for (Index row = 0; row < kRowsAtOnce; ++row) evens[row] = first, odds[row] = hn::Zero(Tag());
        for (Index j = 0; j < half; ++j) {
          for (Index row = 0; row < kRowsAtOnce; ++row, matrix += 2) {
            evens[row] = hn::MulAdd(sums[j], hn::Set(Tag(), matrix[0]), evens[row]);
            odds[row] = hn::MulAdd(differences[j], hn::Set(Tag(), matrix[1]), odds[row]);
          }
        }
        HWY_UNROLL(4)
        for (Index row = 0; row < kRowsAtOnce; ++row) {
          if (k + row > half) continue;
          hn::StoreU(evens[row] + odds[row], Tag(), out.from(k + row).at);
          hn::StoreU(evens[row] - odds[row], Tag(), out.from(radix - k - row).at);
        }
      }
      out = out.from(radix);
    }
  }

  /// The values at k and −k of each part give those at ±(k + j length) of the whole, in the same places.
  template <int kRadix>
  static void later_stage(const Stage& stage, Index extent, Real* tile, Vectors<Real> out) {
    const Index length = stage.length;
    const Index whole = kRadix * length;
    for (Vectors<Real> in{tile, kLanes}; extent > 0;
         extent -= whole, in = in.from(whole), out = out.from(whole)) {
      hartley<kRadix>(in.from(0, length), out.from(0, length));
      const Real* twiddles = stage.twiddles.data();
      for (Index k = 1; 2 * k <= length; ++k, twiddles += Index{2} * kRadix) {
        Vector re[kRadix], im[kRadix];
        in.from(k, length).template load<kRadix>(re);
        in.from(length - k, length).template load<kRadix>(im);
        HWY_UNROLL(16)
        for (Index j = 1; j < kRadix; ++j) {
          const Vector cosine = hn::Set(Tag(), twiddles[2 * j]);
          const Vector sine = hn::Set(Tag(), twiddles[2 * j + 1]);
          const Vector turned = hn::MulAdd(im[j], sine, re[j] * cosine);
          im[j] = hn::NegMulAdd(re[j], sine, im[j] * cosine);
          re[j] = turned;
        }
        Butterflies<Real>::template fourier<kRadix>(re, im);
        out.from(k, length).template store<kRadix>(re);
        out.from(whole - k, -length).template store<kRadix>(im);
      }
    }
  }

  // By radix.
  static constexpr auto kFirst = []<std::size_t... kNumbers>(std::index_sequence<kNumbers...>) {
    std::array<First, kLargestPrime + 1> stages{};
    stages.fill(prime_stage);
    ((stages[kFirstRadices[kNumbers]] = first_stage<kFirstRadices[kNumbers]>), ...);
    return stages;
  }(std::make_index_sequence<kFirstRadices.size()>());
  static constexpr auto kLater = []<std::size_t... kNumbers>(std::index_sequence<kNumbers...>) {
    std::array<Later, std::ranges::max(kLaterRadices) + 1> stages{};
    ((stages[kLaterRadices[kNumbers]] = later_stage<kLaterRadices[kNumbers]>), ...);
    return stages;
  }(std::make_index_sequence<kLaterRadices.size()>());

  const TileTransform<Real>& plan_;
  Real* tile_;
};

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
