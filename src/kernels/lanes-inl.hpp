// Loading and storing whole and partial vectors of doubles. Included once for each instruction set.
#if defined(LEAPFIELD_KERNELS_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LEAPFIELD_KERNELS_LANES_INL
#undef LEAPFIELD_KERNELS_LANES_INL
#else
#define LEAPFIELD_KERNELS_LANES_INL
#endif

#include "lattice/geometry.hpp"
#include "lattice/partial_store-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;
using Floats = hn::Rebind<float, Doubles>;
using Vector = hn::Vec<Doubles>;
inline constexpr Index kLanes = hn::MaxLanes(Doubles());

HWY_INLINE Vector broadcast(double value) { return hn::Set(Doubles(), value); }
HWY_INLINE Vector load(const double* from) { return hn::LoadU(Doubles(), from); }
HWY_INLINE Vector load(const float* from) { return hn::PromoteTo(Doubles(), hn::LoadU(Floats(), from)); }

/// Asks the second-level cache for the values one chunk on, which may lie beyond the array.
HWY_INLINE void prefetch_next_chunk(const double* at) { __builtin_prefetch(at + kChunkSites, 0, 2); }

/// Stores the first `count` lanes.
HWY_INLINE void store(Vector values, double* to, Index count) { store_first(Doubles(), values, count, to); }
HWY_INLINE void store(Vector values, float* to, Index count) {
  store_first(Floats(), hn::DemoteTo(Floats(), values), count, to);
}

/// The first `count` lanes, and zero in the others.
HWY_INLINE Vector first(Vector values, Index count) {
  return count == kLanes ? values : hn::IfThenElseZero(hn::FirstN(Doubles(), count), values);
}

HWY_INLINE double total(Vector values) { return hn::GetLane(hn::SumOfLanes(Doubles(), values)); }

/// Calls `use(i, count)` for the vectors that cover 0..size. All have kLanes lanes, but maybe the last.
template <class Use>
HWY_INLINE void for_each_vector(Index size, const Use& use) {
  Index i = 0;
  for (; i + kLanes <= size; i += kLanes) use(i, kLanes);
  if (i < size) use(i, size - i);
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
