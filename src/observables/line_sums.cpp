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

WaveSums project(const double* line, Index length, const double* cosines, const double* sines,
                 double* totals) {
  Vector plain = broadcast(0);
  Vector cosine = plain;
  Vector sine = plain;
  for_each_vector(length, [&](Index i, Index count) HWY_ATTR {
    const Vector part = first(load(line + i), count);
    store(load(totals + i) + part, totals + i, kLanes);
    plain += part;
    cosine = hn::MulAdd(part, load(cosines + i), cosine);
    sine = hn::MulAdd(part, load(sines + i), sine);
  });
  return {total(plain), total(cosine), total(sine)};
}

double weigh(const double* weights, const double* values, Index size) {
  Vector sum = broadcast(0);
  for_each_vector(size, [&](Index i, Index count) HWY_ATTR {
    const Vector value = load(values + i);
    sum += first(load(weights + i) * value * value, count);
  });
  return total(sum);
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
WaveSums project_line(const double* line, Index length, const double* cosines, const double* sines,
                      double* totals) {
  return HWY_DYNAMIC_DISPATCH(project)(line, length, cosines, sines, totals);
}
double weighted_square(const double* weights, const double* values, Index count) {
  return HWY_DYNAMIC_DISPATCH(weigh)(weights, values, count);
}

}  // namespace leapfield
#endif
