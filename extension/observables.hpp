// Densities whose means `measure` is to report.
#pragma once

#include <cmath>
#include <leapfield.hpp>

/// The vertex operator exp(φ).
inline double vertex(const leapfield::SiteView& x) { return std::exp(x.phi()); }

/// φ(x) φ(x+μ), averaged over the axes.
inline double hopping(const leapfield::SiteView& x) {
  double sum = 0;
  for (int axis = 0; axis < x.dimensions(); ++axis) sum += x.phi() * x.neighbour(axis, 1);
  return sum / x.dimensions();
}
