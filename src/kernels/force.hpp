// The gradient of an action on one chunk, fused with what an integrator does with it.
#pragma once

#include "actions/action.hpp"

namespace leapfield {

/// F = kinetic (−Δφ) + shift φ + ∂V/∂φ − source δ_a0. With z, 0, V and h this is ∂S/∂φ.
struct Force {
  double kinetic = 0;
  double shift = 0;
  const Potential* potential = nullptr;  ///< none for V = 0
  double source = 0;

  /// Whether F at a site needs no other site.
  bool is_local() const { return kinetic == 0; }
};

inline Force gradient_of(const Action& action) {
  return {.kinetic = action.kinetic, .potential = action.potential.get(), .source = action.source};
}

/// Writes F(φ) to `out`, whose components are `phi.stride()` apart. Reads the halo, and the chunk's patches,
/// unless F is local.
void evaluate(const Force& force, const Chunk& chunk, const Field& phi, double* out);
void evaluate(const Force& force, const Chunk& chunk, const Field& phi, float* out);

struct Weights {
  double phi;
  double other;
  double force;
};

/// out = weights.phi φ + weights.other other + weights.force F(φ). `out` may be `other`. Reads the halo.
void combine_with(const Force& force, const Chunk& chunk, Weights weights, const Field& phi,
                  const Field& other, Field& out);

}  // namespace leapfield
