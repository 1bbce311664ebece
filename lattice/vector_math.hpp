// Elementary functions of short arrays, by the best instruction set of the processor.
#pragma once

#include "lattice/range.hpp"

namespace leapfield {

/// Doubles in a vector of the instruction set in use: 2, 4 or 8.
int vector_width();

enum class Elementary { sin, cos, exp, log, sqrt };

/// Writes that function of each value to `out`, which may be `values`.
/// `count` is a multiple of `vector_width()`.
void apply(Elementary function, const double* values, double* out, Index count);

}  // namespace leapfield
