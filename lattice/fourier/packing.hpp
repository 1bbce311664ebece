// Two real arrays as one complex array, and back.
#pragma once

#include "lattice/range.hpp"

namespace leapfield {

/// Writes `count` complex values. Without `imaginary`, their imaginary parts are zero.
template <class Real>
void pack(const Real* real, const Real* imaginary, Real* packed, Index count);

/// Reads `count` complex values. Without `imaginary`, their imaginary parts are dropped.
template <class Real>
void unpack(const Real* packed, Real* real, Real* imaginary, Index count);

}  // namespace leapfield
