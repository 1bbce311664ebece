// A cheap stand-in for the Fourier transform of white noise.
//
// White noise is white in any orthonormal basis, so it may be read as amplitudes W of Hartley's waves
// cos kx + sin kx. Its Fourier amplitudes are then Z(k) = (1 − i)/2 W(k) + (1 + i)/2 W(−k), axis by axis.
#pragma once

#include <complex>

#include "lattice/range.hpp"

namespace leapfield {

/// `count` row-major arrays of `values` complex values each, which start `pitch` apart.
struct ComplexArrays {
  std::complex<double>* data;
  Index count;
  Index pitch;
  Index values;
};

/// Turns W into Z, in place, along the axis that has this extent and stride. The map is unitary.
void hartley_to_fourier(ComplexArrays arrays, Index extent, Index stride);

}  // namespace leapfield
