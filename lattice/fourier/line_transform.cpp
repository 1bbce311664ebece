#include "lattice/fourier/line_transform.hpp"

#include <algorithm>
#include <utility>

#include "lattice/aligned_array.hpp"
#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lattice/fourier/line_transform.cpp"
#include <hwy/foreach_target.h>

#include "lattice/fourier/butterflies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

/// A tile is as many lines as a vector has complex lanes, with one vector for each place along them.
template <class Real>
struct Tiles {
  using Tag = hn::ScalableTag<Real>;
  using Vector = hn::Vec<Tag>;
  static constexpr Index kLanes = hn::MaxLanes(Tag());
  static constexpr Index kLines = kLanes / 2;

  /// Transposes a square of complex values, by exchanging ever smaller off-diagonal blocks.
  template <Index kApart = kLines / 2>
  static HWY_INLINE void transpose(Vector* rows) {
    if constexpr (kApart > 0) {
      const Tag d;
      const hn::Repartition<double, Tag> wide;
      HWY_UNROLL(8)
      for (Index i = 0; i < kLines; ++i) {
        if ((i & kApart) != 0) continue;
        const Vector a = rows[i];
        const Vector b = rows[i + kApart];
        if constexpr (2 * kApart == kLines) {
          rows[i] = hn::ConcatLowerLower(d, b, a);
          rows[i + kApart] = hn::ConcatUpperUpper(d, b, a);
        } else if constexpr (kApart * sizeof(Real) == sizeof(double)) {
          rows[i] = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(b), a);
          rows[i + kApart] = hn::OddEvenBlocks(b, hn::SwapAdjacentBlocks(a));
        } else {
          rows[i] = hn::BitCast(d, hn::InterleaveLower(wide, hn::BitCast(wide, a), hn::BitCast(wide, b)));
          rows[i + kApart] =
              hn::BitCast(d, hn::InterleaveUpper(wide, hn::BitCast(wide, a), hn::BitCast(wide, b)));
        }
      }
      transpose<kApart / 2>(rows);
    }
  }

  // Both take `count` contiguous lines of `size` values, `apart` reals from each other. The last square
  // overlaps the one before.
  static void gather(const Real* lines, Index apart, Index count, Index size, Real* HWY_RESTRICT tile) {
    for (Index next = 0; next < size; next += kLines) {
      const Index t = std::min(next, size - kLines);
      Vector rows[kLines];
      for (Index i = 0; i < kLines; ++i)
        rows[i] = hn::LoadU(Tag(), lines + std::min(i, count - 1) * apart + 2 * t);
      transpose(rows);
      for (Index i = 0; i < kLines; ++i) hn::Store(rows[i], Tag(), tile + (t + i) * kLanes);
    }
  }

  static void scatter(const Real* tile, Index size, Index count, Index apart, Real* HWY_RESTRICT lines) {
    for (Index next = 0; next < size; next += kLines) {
      const Index t = std::min(next, size - kLines);
      Vector rows[kLines];
      HWY_UNROLL(8)
      for (Index i = 0; i < kLines; ++i) rows[i] = hn::Load(Tag(), tile + (t + i) * kLanes);
      transpose(rows);
      HWY_UNROLL(8)
      for (Index i = 0; i < kLines; ++i) {
        if (i < count) hn::StoreU(rows[i], Tag(), lines + i * apart + 2 * t);
      }
    }
  }

  static HWY_INLINE void transform_tile(const LineTransform<Real>& plan, const Real* in, Real* out,
                                        Index count, Real* tile, Real* spare) {
    const Index size = plan.axis.count;
    Index step = 2 * plan.axis.in;
    if (plan.axis.in == 1) {
      gather(in, 2 * plan.lines.in, count, size, tile);
      in = tile;
      step = kLanes;
    }
    Index ways = 1;
    for (const auto& stage : plan.stages) {
      std::swap(tile, spare);
      Butterflies<Real>::run(stage, plan.sign, ways, in, step, tile);
      in = tile;
      step = kLanes;
      ways *= stage.radix;
    }
    if (plan.axis.out == 1) return scatter(tile, size, count, 2 * plan.lines.out, out);
    for (Index t = 0; t < size; ++t) {
      Real* to = out + 2 * t * plan.axis.out;
      count == kLines ? hn::StoreU(hn::Load(Tag(), tile + t * kLanes), Tag(), to)
                      : void(std::copy_n(tile + t * kLanes, 2 * count, to));
    }
  }

  /// `work` has room for two tiles.
  static void transform(const LineTransform<Real>& plan, const Real* in, Real* out, Real* work) {
    for (Index i = 0; i < plan.outer[0].count; ++i) {
      for (Index j = 0; j < plan.outer[1].count; ++j) {
        for (Index line = 0; line < plan.lines.count; line += kLines) {
          transform_tile(plan, in + 2 * (i * plan.outer[0].in + j * plan.outer[1].in + line * plan.lines.in),
                         out + 2 * (i * plan.outer[0].out + j * plan.outer[1].out + line * plan.lines.out),
                         std::min(kLines, plan.lines.count - line), work, work + plan.axis.count * kLanes);
        }
      }
    }
  }
};

auto tile_transforms() { return std::pair(&Tiles<float>::transform, &Tiles<double>::transform); }

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {
namespace {

HWY_EXPORT(tile_transforms);

/// Beyond this, two tiles outgrow the second-level cache.
constexpr Index kLongestLine = 4096;

/// The largest small radices that divide the extent, then the primes that are left.
std::vector<Index> radices_of(Index extent) {
  std::vector<Index> radices;
  const auto divide_out = [&](Index radix) {
    for (; extent % radix == 0; extent /= radix) radices.push_back(radix);
  };
  for (Index radix = kLargestSmallRadix; radix > 1; --radix) divide_out(radix);
  for (Index radix = kLargestSmallRadix + 1; radix <= extent; ++radix) divide_out(radix);
  return radices;
}

template <class Real>
void append_root(std::vector<Real>& table, Index power, Index order) {
  const double angle = 2 * std::numbers::pi * static_cast<double>(power % order) / static_cast<double>(order);
  table.push_back(static_cast<Real>(std::cos(angle)));
  table.push_back(static_cast<Real>(std::sin(angle)));
}

template <class Real>
typename LineTransform<Real>::Stage make_stage(Index radix, Index rest) {
  typename LineTransform<Real>::Stage stage{.radix = radix, .rest = rest};
  for (Index j = 0; j < rest; ++j) {
    for (Index k = 0; k < radix; ++k) append_root(stage.twiddles, j * k, radix * rest);
  }
  for (Index k = 1; radix > kLargestSmallRadix && k <= radix / 2; k += kRowsAtOnce) {
    for (Index j = 1; j <= radix / 2; ++j) {
      for (Index row = 0; row < kRowsAtOnce; ++row) append_root(stage.matrix, j * (k + row), radix);
    }
  }
  return stage;
}

}  // namespace

bool suits_line_transform(Index extent) {
  return extent >= kLinesAtOnce && extent <= kLongestLine && radices_of(extent).back() <= kLargestPrime;
}

template <class Real>
LineTransform<Real>::LineTransform(Loop along, std::vector<Loop> loops, int exponent_sign)
    : axis(along), outer(std::move(loops)), sign(exponent_sign) {
  while (outer.size() > 1 && outer.back().count == 1) outer.pop_back();
  lines = outer.back();
  outer.pop_back();
  outer.resize(2, {1, 0, 0});
  Index rest = axis.count;
  for (const Index radix : radices_of(axis.count)) stages.push_back(make_stage<Real>(radix, rest /= radix));
}

template <class Real>
void LineTransform<Real>::operator()(const std::complex<Real>* in, std::complex<Real>* out) const {
  thread_local AlignedArray<Real> work;
  const Index size = 2 * axis.count * (kCacheLine / Index{sizeof(Real)});
  if (work.size() < size) work = AlignedArray<Real>(size);
  std::get<void (*)(const LineTransform&, const Real*, Real*, Real*)>(
      HWY_DYNAMIC_DISPATCH(tile_transforms)())(*this, reinterpret_cast<const Real*>(in),
                                               reinterpret_cast<Real*>(out), work.data());
}

template struct LineTransform<float>;
template struct LineTransform<double>;

}  // namespace leapfield
#endif
