// The action S = Σ_x [ z (∇φ)²/2 + V(φ) − h φ_0 ].
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "lattice/field.hpp"

namespace leapfield {

/// V and its derivatives on consecutive sites, by vector code. Each method writes one number a site, and
/// may fill `out` up to the next multiple of eight. `vectorise` makes one from a formula.
class Potential {
 public:
  virtual ~Potential() = default;

  /// Whether V is given as a function of φ², for any N, rather than of a one-component φ.
  virtual bool is_radial() const = 0;
  /// Whether V(−φ) = V(φ).
  virtual bool is_even() const = 0;

  /// The slope w = constant + factor φ² of a radial potential that is quadratic in φ².
  struct LinearSlope {
    double constant;
    double factor;
  };
  /// That, if it is one. Kernels then find the slope as they go, and save a pass.
  virtual std::optional<LinearSlope> linear_slope() const = 0;

  virtual void values(Sites phi, double* out) const = 0;
  /// For a radial potential the w in ∂V/∂φ_a = w φ_a; for any other, V′(φ).
  virtual void slopes(Sites phi, double* out) const = 0;
  /// ∂²V/∂φ_a², averaged over the components.
  virtual void curvatures(Sites phi, double* out) const = 0;
};

/// A one-component V that is mass2 φ²/2 plus a periodic function.
struct Wells {
  double period;
  double mass2;
};

struct Action {
  double kinetic = 1;  ///< z
  std::shared_ptr<const Potential> potential;
  std::string formula;  ///< the action density in the user's convention, with its numbers
  int components = 1;   ///< N
  double source = 0;    ///< h
  std::optional<Wells> wells;
};

/// V − hφ_0 and its derivatives where φ_0 is `phi` and the other components are zero.
struct UniformPoint {
  double value;
  double slope;      ///< along φ_0
  double curvature;  ///< averaged over the components
};
UniformPoint at_uniform_field(const Action& action, double phi);

/// The value of φ_0 in the uniform field of least action, whose other components are zero.
double uniform_minimum(const Action& action);

}  // namespace leapfield
