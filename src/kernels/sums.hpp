// Sums over one chunk of one component. Arrays must be readable for a vector past their end.
#pragma once

#include "lattice/geometry.hpp"

namespace leapfield {

double sum(const double* values, Index count);
double sum(const float* values, Index count);
double dot(const double* a, const double* b, Index count);

struct Moments {
  double square = 0;     ///< Σφ²
  double gradient2 = 0;  ///< Σ(∇φ)²
  double sum = 0;        ///< Σφ
  double cosine = 0;     ///< Σφ cosines[x_0]
  double sine = 0;       ///< Σφ sines[x_0]
};

/// Only `square` and `gradient2`. Reads the halo.
Moments quadratic_moments(const Chunk& chunk, int dimensions, const double* field);
/// All of them. The tables have an entry for each local slice. Reads the halo.
Moments all_moments(const Chunk& chunk, int dimensions, const double* field, const double* cosines,
                    const double* sines);

}  // namespace leapfield
