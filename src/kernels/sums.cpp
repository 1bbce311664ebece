#include "kernels/sums.hpp"

#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sums.cpp"
#include <hwy/foreach_target.h>

#include "kernels/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

/// Two partial sums hide the latency of an addition.
template <class Term>
HWY_INLINE double add_up(Index size, const Term& term) {
  Vector even = broadcast(0);
  Vector odd = broadcast(0);
  Index i = 0;
  for (; i + 2 * kLanes <= size; i += 2 * kLanes) {
    even += term(i);
    odd += term(i + kLanes);
  }
  for_each_vector(size - i, [&](Index j, Index count) HWY_ATTR { even += first(term(i + j), count); });
  return total(even + odd);
}

double sum_doubles(const double* values, Index count) {
  return add_up(count, [=](Index i) HWY_ATTR { return load(values + i); });
}
double sum_floats(const float* values, Index count) {
  return add_up(count, [=](Index i) HWY_ATTR { return load(values + i); });
}
double sum_products(const double* a, const double* b, Index count) {
  return add_up(count, [=](Index i) HWY_ATTR { return load(a + i) * load(b + i); });
}

template <bool kLinear>
HWY_INLINE Moments moments(const Chunk& chunk, int dimensions, const double* field, const double* cosines,
                           const double* sines) {
  Vector square = broadcast(0);
  Vector gradient2 = square;
  Vector sum = square;
  Vector cosine = square;
  Vector sine = square;
  walk(chunk, dimensions, field,
       [&]<int kDimensions>(const Stencil<kDimensions>& at) HWY_ATTR __attribute__((always_inline)) {
         const Vector phi = first(at.centre, at.count);
         Vector links = (at.forth[0] - phi) * (at.forth[0] - phi);
         HWY_UNROLL(4)
         for (int axis = 1; axis < kDimensions; ++axis)
           links = hn::MulAdd(at.forth[axis] - phi, at.forth[axis] - phi, links);
         gradient2 += first(links, at.count);
         square = hn::MulAdd(phi, phi, square);
         if constexpr (kLinear) {
           sum += phi;
           cosine = hn::MulAdd(phi, kDimensions == 1 ? load(cosines + at.site) : broadcast(cosines[at.slice]),
                               cosine);
           sine =
               hn::MulAdd(phi, kDimensions == 1 ? load(sines + at.site) : broadcast(sines[at.slice]), sine);
         }
       });
  if constexpr (!kLinear) return {total(square), total(gradient2)};
  return {total(square), total(gradient2), total(sum), total(cosine), total(sine)};
}

Moments two_moments(const Chunk& chunk, int dimensions, const double* field) {
  return moments<false>(chunk, dimensions, field, nullptr, nullptr);
}
Moments five_moments(const Chunk& chunk, int dimensions, const double* field, const double* cosines,
                     const double* sines) {
  return moments<true>(chunk, dimensions, field, cosines, sines);
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {

HWY_EXPORT(sum_doubles);
HWY_EXPORT(sum_floats);
HWY_EXPORT(sum_products);
HWY_EXPORT(two_moments);
HWY_EXPORT(five_moments);

double sum(const double* values, Index count) { return HWY_DYNAMIC_DISPATCH(sum_doubles)(values, count); }
double sum(const float* values, Index count) { return HWY_DYNAMIC_DISPATCH(sum_floats)(values, count); }
double dot(const double* a, const double* b, Index count) {
  return HWY_DYNAMIC_DISPATCH(sum_products)(a, b, count);
}

Moments quadratic_moments(const Chunk& chunk, int dimensions, const double* field) {
  return HWY_DYNAMIC_DISPATCH(two_moments)(chunk, dimensions, field);
}
Moments all_moments(const Chunk& chunk, int dimensions, const double* field, const double* cosines,
                    const double* sines) {
  return HWY_DYNAMIC_DISPATCH(five_moments)(chunk, dimensions, field, cosines, sines);
}

}  // namespace leapfield
#endif
