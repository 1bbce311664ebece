// Updates that go site by site. Arrays must be readable for a vector past their end.
#pragma once

#include "lattice/range.hpp"

namespace leapfield {

/// A kick, and then a drift that is an affine map of (φ, v):
///   v ← v + kick y + kick_shift,
///   φ′ = diagonal φ + phi_velocity v + phi_shift,   v′ = velocity_phi φ + diagonal v + velocity_shift.
struct Move {
  double kick = 0;
  double kick_shift = 0;
  double diagonal = 1;
  double phi_velocity = 0;
  double velocity_phi = 0;
  double phi_shift = 0;
  double velocity_shift = 0;
};

/// `to` may be `from`.
void kick_and_drift(const Move& move, const double* y, const double* from, double* to, double* velocity,
                    Index count);
void kick_and_drift(const Move& move, const float* y, const double* from, double* to, double* velocity,
                    Index count);

/// target ← target + weight y + shift.
void add_scaled(double weight, const double* y, double shift, double* target, Index count);
void add_scaled(double weight, const float* y, double shift, double* target, Index count);

/// values ← factor × values.
void rescale(double factor, double* values, Index count);

}  // namespace leapfield
