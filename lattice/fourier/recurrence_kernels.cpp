#include "lattice/fourier/recurrence_kernels.hpp"

#include <utility>

#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lattice/fourier/recurrence_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class Real>
struct Loops {
  using Data = RecurrenceData<Real>;
  using Tag = hn::ScalableTag<Real>;
  using Vector = hn::Vec<Tag>;
  static constexpr Index kLanes = hn::MaxLanes(Tag());
  static constexpr Index kLine = Data::kLine;

  static HWY_INLINE Vector at(const AlignedArray<Real>& array, Index i) {
    return hn::Load(Tag(), array.data() + i);
  }
  static HWY_INLINE void put(Vector values, AlignedArray<Real>& array, Index i) {
    hn::Store(values, Tag(), array.data() + i);
  }
  /// Where real `i` of u lies in an array of ends. Its w is one line on.
  static HWY_INLINE Index end_of(Index i) { return i + i / kLine * kLine; }

  static HWY_INLINE Vector conjugate(Vector z) { return hn::OddEven(hn::Neg(z), z); }
  static HWY_INLINE Vector times_i(Vector z) { return hn::Reverse2(Tag(), conjugate(z)); }

  /// The transforms A and B of two real slices, from Z = A + iB at k and at −k.
  struct Halves {
    HWY_INLINE Halves(Vector z, Vector mirror)
        : first(hn::Set(Tag(), 0.5) * (z + conjugate(mirror))), second(times_i(first - z)) {}
    Vector first, second;
  };

  /// Calls `strip(tag, vectors, i)` over the reals of the lines: four vectors at once where they fit, to
  /// hide the latency of a recurrence, and single complex values at the end.
  template <class Strip>
  static HWY_INLINE void for_each_strip(const Data& data, Range lines, const Strip& strip) {
    const Index end = std::min(lines.end * kLine, data.width);
    Index i = lines.begin * kLine;
    for (; i + 4 * kLanes <= end; i += 4 * kLanes) strip(Tag(), std::integral_constant<int, 4>(), i);
    for (; i + kLanes <= end; i += kLanes) strip(Tag(), std::integral_constant<int, 1>(), i);
    for (; i < end; i += 2) strip(hn::CappedTag<Real, 2>(), std::integral_constant<int, 1>(), i);
  }

  /// Runs x ← r x + gain f[t] over `count` values, `pitch` apart, and returns the last x. If `kKeep`, each x
  /// replaces its f. Only every fourth x waits for an earlier one: a lone recurrence is bound by latency.
  template <bool kKeep, class D>
  static HWY_INLINE hn::Vec<D> recur(D d, hn::Vec<D> r, hn::Vec<D> gain, hn::Vec<D> x, Real* f, Index pitch,
                                     Index count) {
    const auto keep = [&](hn::Vec<D> value, Index t) HWY_ATTR {
      if constexpr (kKeep) hn::StoreU(value, d, f + t * pitch);
    };
    const auto term = [&](Index t) HWY_ATTR { return gain * hn::LoadU(d, f + t * pitch); };
    const auto r2 = r * r;
    const auto r4 = r2 * r2;
    Index t = 0;
    for (; t + 4 <= count; t += 4) {
      const auto first = term(t);
      const auto third = term(t + 2);
      const auto first_two = hn::MulAdd(r, first, term(t + 1));
      const auto last_two = hn::MulAdd(r, third, term(t + 3));
      const auto halfway = hn::MulAdd(r2, x, first_two);
      keep(hn::MulAdd(r, x, first), t);
      keep(halfway, t + 1);
      keep(hn::MulAdd(r, halfway, third), t + 2);
      keep(x = hn::MulAdd(r4, x, hn::MulAdd(r2, first_two, last_two)), t + 3);
    }
    for (; t < count; ++t) keep(x = hn::MulAdd(r, x, term(t)), t);
    return x;
  }

  static void sum_halves(Data& data, Range lines, bool both) {
    const Index pairs = data.full_pairs;
    const Index pitch = data.pitch;
    for_each_strip(data, lines, [&](auto d, auto vectors, Index i) HWY_ATTR {
      constexpr int kVectors = decltype(vectors)::value;
      hn::Vec<decltype(d)> r[kVectors], u[kVectors], w[kVectors];
      for (int j = 0; j < kVectors; ++j) {
        r[j] = hn::LoadU(d, &data.ratio[i + j * kLanes]);
        u[j] = w[j] = hn::Zero(d);
      }
      Real* f = data.data + i;
      if constexpr (kVectors == 1) {
        u[0] = recur<false>(d, r[0], hn::Set(d, 1), u[0], f, pitch, pairs);
        if (both) w[0] = recur<false>(d, r[0], hn::Set(d, 1), w[0], f + (pairs - 1) * pitch, -pitch, pairs);
      }
      for (Index t = 0; kVectors > 1 && t < pairs; ++t) {
        for (int j = 0; j < kVectors; ++j) {
          u[j] = hn::MulAdd(r[j], u[j], hn::LoadU(d, f + t * pitch + j * kLanes));
          if (both) w[j] = hn::MulAdd(r[j], w[j], hn::LoadU(d, f + (pairs - 1 - t) * pitch + j * kLanes));
        }
      }
      for (int j = 0; j < kVectors; ++j) {
        hn::StoreU(u[j], d, &data.u_end[i + j * kLanes]);
        hn::StoreU(w[j], d, &data.w_start[i + j * kLanes]);
        if (data.has_middle)
          hn::StoreU(hn::LoadU(d, f + pairs * pitch + j * kLanes), d, &data.middle[i + j * kLanes]);
      }
    });
  }

  /// What a recurrence is multiplied by on its way over the middle slice.
  static HWY_INLINE Vector over_middle(const Data& data, Index i) {
    return data.has_middle ? at(data.ratio, i) : hn::Set(Tag(), 1);
  }

  static void join_halves(Data& data, Range lines) {
    for (Index i = lines.begin * kLine; i < lines.end * kLine; i += kLanes) {
      const Halves u(at(data.u_end, i), at(data.u_mirror, i));
      const Halves w(at(data.w_start, i), at(data.w_mirror, i));
      const Vector power = at(data.half_power, i);
      const Vector over = over_middle(data, i);
      const Vector middle = at(data.middle, i);
      put(hn::MulAdd(power, hn::MulAdd(over, u.first, middle), u.second), data.ends, end_of(i));
      put(hn::MulAdd(power, hn::MulAdd(over, w.second, middle), w.first), data.ends, end_of(i) + kLine);
    }
  }

  /// Replaces each rank's own sum by what enters it, going round the ring upwards or downwards.
  static HWY_INLINE void go_round(RingData<Real>& ring, Index i, bool upwards) {
    const auto lap = [&](Vector carried, bool record) HWY_ATTR {
      for (int turn = 0; turn < ring.ranks; ++turn) {
        const int rank = upwards ? turn : ring.ranks - 1 - turn;
        Real* end = ring.ends + rank * ring.lines * 2 * kLine + end_of(i) + (upwards ? 0 : kLine);
        const Vector own = hn::Load(Tag(), end);
        if (record) hn::Store(carried, Tag(), end);
        carried =
            hn::MulAdd(at(rank < ring.long_ranks ? ring.long_power : ring.short_power, i), carried, own);
      }
      return carried;
    };
    lap(lap(hn::Zero(Tag()), false) * at(ring.closure, i), true);
  }

  static void close_ring(RingData<Real>& ring, Range lines) {
    for (Index i = lines.begin * kLine; i < lines.end * kLine; i += kLanes) {
      go_round(ring, i, true);
      go_round(ring, i, false);
    }
  }

  /// From what enters the rank, finds what enters each half, and the middle slice's result.
  static HWY_INLINE void enter_halves(Data& data, Range lines, bool both) {
    for (Index i = lines.begin * kLine; i < lines.end * kLine; i += kLanes) {
      const Halves u(at(data.u_end, i), at(data.u_mirror, i));
      const Halves w(at(data.w_start, i), at(data.w_mirror, i));
      const Vector r = at(data.ratio, i);
      const Vector power = at(data.half_power, i);
      const Vector over = over_middle(data, i);
      const Vector middle = at(data.middle, i);
      const Vector u_before = at(data.ends, end_of(i));
      const Vector w_after = at(data.ends, end_of(i) + kLine);

      const Vector u_of_first = hn::MulAdd(power, u_before, u.first);
      const Vector u_of_middle = hn::MulAdd(over, u_of_first, middle);
      const Vector u_of_second = hn::MulAdd(power, u_of_middle, u.second);
      const Vector w_of_middle = hn::MulAdd(over, hn::MulAdd(power, w_after, w.second), middle);
      const Vector y_after_first = hn::MulAdd(r, u_of_first, w_of_middle) * at(data.norm, i);
      const Vector y_after_second = hn::MulAdd(r, u_of_second, w_after) * at(data.norm, i);
      put(u_before + times_i(u_of_middle), data.u_end, i);
      put(y_after_first + times_i(y_after_second), data.w_start, i);
      if (data.has_middle) put(both ? y_after_first : u_of_middle, data.middle, i);
    }
  }

  static void run(Data& data, Range lines, bool both) {
    enter_halves(data, lines, both);
    const Index pairs = data.full_pairs;
    const Index pitch = data.pitch;
    const Real* gains = (both ? data.solve_gain : data.colour_gain).data();
    for_each_strip(data, lines, [&](auto d, auto vectors, Index i) HWY_ATTR {
      constexpr int kVectors = decltype(vectors)::value;
      hn::Vec<decltype(d)> r[kVectors], u[kVectors], y[kVectors], gain[kVectors];
      Real* f = data.data + i;
      for (int j = 0; j < kVectors; ++j) {
        const Index k = i + j * kLanes;
        r[j] = hn::LoadU(d, &data.ratio[k]);
        gain[j] = hn::LoadU(d, gains + k);
        u[j] = gain[j] * hn::LoadU(d, &data.u_end[k]);
        y[j] = gain[j] * hn::LoadU(d, &data.w_start[k]);
        if (data.has_middle)
          hn::StoreU(gain[j] * hn::LoadU(d, &data.middle[k]), d, f + pairs * pitch + j * kLanes);
      }
      if constexpr (kVectors == 1) {
        recur<true>(d, r[0], gain[0], u[0], f, pitch, pairs);
        if (both) recur<true>(d, r[0], hn::Set(d, 1), y[0], f + (pairs - 1) * pitch, -pitch, pairs);
        return;
      }
      for (Index t = 0; t < pairs; ++t) {
        for (int j = 0; j < kVectors; ++j) {
          Real* value = f + t * pitch + j * kLanes;
          u[j] = hn::MulAdd(r[j], u[j], gain[j] * hn::LoadU(d, value));
          hn::StoreU(u[j], d, value);
        }
      }
      for (Index t = both ? pairs - 1 : -1; t >= 0; --t) {
        for (int j = 0; j < kVectors; ++j) {
          Real* value = f + t * pitch + j * kLanes;
          y[j] = hn::MulAdd(r[j], y[j], hn::LoadU(d, value));
          hn::StoreU(y[j], d, value);
        }
      }
    });
  }

  static RecurrenceKernels<Real> table() { return {sum_halves, join_halves, close_ring, run}; }
};

auto tables() { return std::pair(Loops<float>::table(), Loops<double>::table()); }

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {

HWY_EXPORT(tables);

template <class Real>
RecurrenceKernels<Real> recurrence_kernels() {
  return std::get<RecurrenceKernels<Real>>(HWY_DYNAMIC_DISPATCH(tables)());
}

template RecurrenceKernels<float> recurrence_kernels();
template RecurrenceKernels<double> recurrence_kernels();

}  // namespace leapfield
#endif
