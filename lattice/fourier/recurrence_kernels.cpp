#include "lattice/fourier/recurrence_kernels.hpp"

#include <type_traits>
#include <utility>

#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lattice/fourier/recurrence_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The recurrences of `kVectors` neighbouring vectors of modes, from mode `first` on.
template <class Tag, int kVectors>
class Lanes {
 public:
  using Real = hn::TFromD<Tag>;
  using Vector = hn::Vec<Tag>;
  static constexpr Index kLanes = hn::MaxLanes(Tag());

  HWY_INLINE Lanes(const RecurrenceTables<Real>& tables, Index first) : tables_(tables), first_(first) {
    for (int j = 0; j < kVectors; ++j) r_[j] = at(tables.ratio.data(), j);
  }

  HWY_INLINE void sum_ends(Filter filter, const Strip<Real>& strip, const Real* f) const {
    const Index pitch = tables_.modes;
    const auto sum = [&](const Real* from, Index step, Real* end) HWY_ATTR __attribute__((always_inline)) {
      Vector x[kVectors];
      for (int j = 0; j < kVectors; ++j) x[j] = hn::Zero(Tag());
      recur(x, nullptr, from + first_, step, strip.reach);
      for (int j = 0; j < kVectors; ++j) hn::StoreU(x[j], Tag(), end + first_ + j * kLanes);
    };
    sum(f + (strip.slices - strip.reach) * pitch, pitch, strip.u);
    if (filter == Filter::solve) sum(f + (strip.reach - 1) * pitch, -pitch, strip.w);
  }

  HWY_INLINE void run(Filter filter, const Strip<Real>& strip, Real* f) const {
    const Index pitch = tables_.modes;
    const Vector one = hn::Set(Tag(), 1);
    Vector gain[kVectors], x[kVectors];
    for (int j = 0; j < kVectors; ++j) {
      gain[j] = at(tables_.gain.data(), j);
      if (filter == Filter::colour) gain[j] = hn::Sqrt(gain[j]);
      x[j] = gain[j] * at(strip.u, j);
      // Another thread may have written them.
      for (const Real* plane : {strip.u, strip.w})
        __builtin_prefetch(plane + first_ + (j + 4 * kVectors) * kLanes, 0, 2);
    }
    recur(x, gain, f + first_, pitch, strip.slices);
    if (filter == Filter::colour) return;
    for (int j = 0; j < kVectors; ++j)
      x[j] = hn::MulAdd(r_[j], x[j], gain[j] * at(strip.w, j)) / ((one - r_[j]) * (one + r_[j]));
    recur(x, nullptr, f + first_ + (strip.slices - 1) * pitch, -pitch, strip.slices);
  }

 private:
  HWY_INLINE Vector at(const Real* plane, int j) const {
    return hn::LoadU(Tag(), plane + first_ + j * kLanes);
  }

  /// Runs x ← r x + gain f[t] over `count` slices, `pitch` apart. Each x replaces its f, unless that is
  /// const.
  template <class Gain, class Value>
  HWY_INLINE void recur(Vector* x, Gain gain, Value* f, Index pitch, Index count) const {
    const auto term = [&](Index t, int j) HWY_ATTR __attribute__((always_inline)) {
      Vector value = hn::LoadU(Tag(), f + t * pitch + j * kLanes);
      if constexpr (!std::is_null_pointer_v<Gain>) {
        // This is the first touch of a pass, and too many slices are read at once for the processor to
        // foresee.
        if (kVectors > 1) __builtin_prefetch(f + t * pitch + (j + 2 * kVectors) * kLanes, 0, 2);
        value *= gain[j];
      }
      return value;
    };
    const auto keep = [&](Vector value, Index t, int j) HWY_ATTR __attribute__((always_inline)) {
      if constexpr (!std::is_const_v<Value>) hn::StoreU(value, Tag(), f + t * pitch + j * kLanes);
    };
    Index t = 0;
    // A lone recurrence is bound by latency, so there only every fourth x waits for an earlier one.
    for (const Vector r = r_[0], r2 = r * r, r4 = r2 * r2; kVectors == 1 && t + 4 <= count; t += 4) {
      const Vector first = term(t, 0);
      const Vector third = term(t + 2, 0);
      const Vector first_two = hn::MulAdd(r, first, term(t + 1, 0));
      const Vector last_two = hn::MulAdd(r, third, term(t + 3, 0));
      const Vector halfway = hn::MulAdd(r2, *x, first_two);
      keep(hn::MulAdd(r, *x, first), t, 0);
      keep(halfway, t + 1, 0);
      keep(hn::MulAdd(r, halfway, third), t + 2, 0);
      keep(*x = hn::MulAdd(r4, *x, hn::MulAdd(r2, first_two, last_two)), t + 3, 0);
    }
    if constexpr (kVectors == 1) {
      for (; t < count; ++t) keep(*x = hn::MulAdd(*r_, *x, term(t, 0)), t, 0);
    } else {
      // Each slice of a segment gets instructions of its own. The processor then prefetches along the slices,
      // and not across them into the next segment, which another thread may be writing.
      HWY_UNROLL(16)
      for (; t < count; ++t) {
        HWY_UNROLL(4)
        for (int j = 0; j < kVectors; ++j) keep(x[j] = hn::MulAdd(r_[j], x[j], term(t, j)), t, j);
      }
    }
  }

  const RecurrenceTables<Real>& tables_;
  Index first_;
  Vector r_[kVectors];
};

template <class Real>
struct Loops {
  using Tables = RecurrenceTables<Real>;
  using Tag = hn::ScalableTag<Real>;
  using Vector = hn::Vec<Tag>;
  static constexpr Index kLanes = hn::MaxLanes(Tag());

  /// Calls `use(lanes)` over the modes: four vectors at once where they fit, to hide the latency of a
  /// recurrence, and ever narrower ones at the end.
  template <Index kWidth = kLanes, int kVectors = 4, class Use>
  static HWY_INLINE void for_each_lanes(const Tables& tables, Range modes, const Use& use) {
    for (; modes.size() >= kVectors * kWidth; modes.begin += kVectors * kWidth)
      use(Lanes<hn::CappedTag<Real, kWidth>, kVectors>(tables, modes.begin));
    if constexpr (kVectors * kWidth > 1)
      for_each_lanes<(kVectors > 1 ? kWidth : kWidth / 2), 1>(tables, modes, use);
  }

  static void sum_ends(const Tables& tables, Filter filter, const Strip<Real>& strip, const Real* f) {
    for_each_lanes(tables, strip.modes,
                   [&](const auto& lanes) HWY_ATTR { lanes.sum_ends(filter, strip, f); });
  }

  static void run(const Tables& tables, Filter filter, const Strip<Real>& strip, Real* f) {
    for_each_lanes(tables, strip.modes, [&](const auto& lanes) HWY_ATTR { lanes.run(filter, strip, f); });
  }

  static HWY_INLINE Vector at(const Real* plane, Index i) { return hn::Load(Tag(), plane + i); }

  /// Calls `use(i, skipped)` for the vectors of modes that need work. Those that decay within a segment skip
  /// all entrances but the first, whose planes then need not leave their threads' caches.
  template <class Use>
  static HWY_INLINE void for_each_vector(const Tables& tables, const SegmentChain<Real>& chain,
                                         const Use& use) {
    for (Index i = chain.modes.begin; i < chain.modes.end; i += kLanes) {
      const bool decays = hn::AllTrue(Tag(), at(tables.last_segment_power.data(), i) == hn::Zero(Tag()));
      if (!decays || !chain.is_whole_ring) use(i, decays ? chain.segments - 1 : 0);
    }
  }

  /// Where the chain enters the segment that it meets at this turn, which is 0 again after the last.
  static HWY_INLINE Real* entrance(const Tables& tables, const SegmentChain<Real>& chain, Index turn) {
    if (turn == chain.segments) turn = 0;
    return chain.ends + (chain.upwards ? turn : chain.segments - 1 - turn) * 2 * tables.pitch;
  }

  /// Carries x over the segment of this turn.
  static HWY_INLINE Vector cross(const Tables& tables, const SegmentChain<Real>& chain, Index i, Index turn,
                                 Vector x) {
    const bool is_last = turn == (chain.upwards ? chain.segments - 1 : 0);
    return hn::MulAdd(at((is_last ? tables.last_segment_power : tables.segment_power).data(), i), x,
                      at(entrance(tables, chain, turn + 1), i));
  }

  static void join(const Tables& tables, const SegmentChain<Real>& chain) {
    for_each_vector(tables, chain, [&](Index i, Index skipped) HWY_ATTR {
      Vector x = hn::Zero(Tag());
      for (Index turn = skipped; turn < chain.segments; ++turn) x = cross(tables, chain, i, turn, x);
      hn::Store(x, Tag(), chain.own + i);
    });
  }

  static void enter(const Tables& tables, const SegmentChain<Real>& chain) {
    for_each_vector(tables, chain, [&](Index i, Index skipped) HWY_ATTR {
      const Vector one_lap =
          hn::MulAdd(at(tables.others_power.data(), i), at(chain.own, i), at(chain.others, i));
      Vector x = one_lap * at(tables.all_laps.data(), i);
      for (Index turn = 0; turn < chain.segments - skipped; ++turn) {
        if (turn > 0) x = cross(tables, chain, i, turn - 1, x);
        hn::Store(x, Tag(), entrance(tables, chain, turn) + i);
      }
    });
  }

  static constexpr RecurrenceKernels<Real> kTable{sum_ends, join, enter, run};
};

auto tables() { return std::pair(&Loops<float>::kTable, &Loops<double>::kTable); }

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {

HWY_EXPORT(tables);

template <class Real>
const RecurrenceKernels<Real>& recurrence_kernels() {
  return *std::get<const RecurrenceKernels<Real>*>(HWY_DYNAMIC_DISPATCH(tables)());
}

template const RecurrenceKernels<float>& recurrence_kernels();
template const RecurrenceKernels<double>& recurrence_kernels();

}  // namespace leapfield
#endif
