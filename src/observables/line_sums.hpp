// Sums along the rows of a field. Every array must reach kLinePadding numbers past its end.
#pragma once

#include "lattice/range.hpp"

namespace leapfield {

inline constexpr Index kLinePadding = 8;

/// Sums `rows` consecutive rows both ways: adds each row to `column_sums`, and its sum to its entry of
/// `row_sums`. Returns the sum of all.
double fold_rows(const double* values, Index rows, Index length, double* row_sums, double* column_sums);

/// Where sums go, one for each line.
struct WaveSums {
  double* plain;
  double* cosine;
  double* sine;
};
/// Sums each of `rows` consecutive lines with two tables and without, and adds it to `totals`.
void project_lines(const double* lines, Index rows, Index length, const double* cosines, const double* sines,
                   double* totals, WaveSums sums);

/// Σ weights × values².
double weighted_square(const double* weights, const double* values, Index count);

}  // namespace leapfield
