// Sums along the rows of a field.
#include "observables/line_sums.hpp"

#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "observables/line_sums.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

static_assert(kLanes <= kLinePadding);

double fold(const double* values, Index rows, Index length, double* row_sums, double* column_sums) {
  double all = 0;
  for (Index row = 0; row < rows; ++row, values += length) {
    Vector sum = broadcast(0);
    for_each_vector(length, [&](Index i, Index count) HWY_ATTR {
      const Vector part = first(load(values + i), count);
      store(load(column_sums + i) + part, column_sums + i, kLanes);
      sum += part;
    });
    const double row_sum = total(sum);
    row_sums[row] += row_sum;
    all += row_sum;
  }
  return all;
}

void project(const double* lines, Index rows, Index length, const double* cosines, const double* sines,
             double* totals, WaveSums sums) {
  for (Index row = 0; row < rows; ++row, lines += length) {
    Vector plain = broadcast(0);
    Vector cosine = plain;
    Vector sine = plain;
    for_each_vector(length, [&](Index i, Index count) HWY_ATTR {
      const Vector part = first(load(lines + i), count);
      store(load(totals + i) + part, totals + i, kLanes);
      plain += part;
      cosine = hn::MulAdd(part, load(cosines + i), cosine);
      sine = hn::MulAdd(part, load(sines + i), sine);
    });
    sums.plain[row] = total(plain);
    sums.cosine[row] = total(cosine);
    sums.sine[row] = total(sine);
  }
}

double weigh(const double* weights, const double* values, Index size) {
  // Two sums that take turns hide the latency of an addition.
  Vector sum = broadcast(0);
  Vector other = sum;
  for_each_vector(size, [&](Index i, Index count) HWY_ATTR {
    const Vector value = load(values + i);
    const Vector added = sum + first(load(weights + i) * value * value, count);
    sum = other;
    other = added;
  });
  return total(sum + other);
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {

HWY_EXPORT(fold);
HWY_EXPORT(project);
HWY_EXPORT(weigh);

double fold_rows(const double* values, Index rows, Index length, double* row_sums, double* column_sums) {
  return HWY_DYNAMIC_DISPATCH(fold)(values, rows, length, row_sums, column_sums);
}
void project_lines(const double* lines, Index rows, Index length, const double* cosines, const double* sines,
                   double* totals, WaveSums sums) {
  HWY_DYNAMIC_DISPATCH(project)(lines, rows, length, cosines, sines, totals, sums);
}
double weighted_square(const double* weights, const double* values, Index count) {
  return HWY_DYNAMIC_DISPATCH(weigh)(weights, values, count);
}

}  // namespace leapfield
#endif
