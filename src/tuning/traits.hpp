// The few properties of an ensemble from which the sampler's settings follow.
#pragma once

#include <vector>

#include "observables/summary.hpp"

namespace leapfield {

struct Traits {
  /// ⟨∂²V/∂φ²⟩: the squared mass that a long wave feels over short times.
  double curvature = 1;
  /// One over the variance of the softest mode: the squared mass that it feels over long times.
  double softness = 1;
  /// The same for fluctuations of |m| alone, which is what is left when cluster updates turn its direction.
  double amplitude_softness = 1;
  /// The standard deviation of ∂²V/∂φ² over the sites. Zero for a free field.
  double roughness = 0;
  /// Whether |m| stays well away from zero.
  bool ordered = false;
  double order = 0;  ///< ⟨|m|⟩
};

/// A guess from the action alone.
Traits guess_traits(const Action& action, int dimensions);

/// A series, averaged in bins that grow so that their number stays bounded.
struct BinnedSeries {
  std::vector<double> bins;
  double bin_size = 1;
  double pending = 0;  ///< sum and count of the values not yet in a bin
  double pending_count = 0;

  void add(double value);
};

/// What a stretch of the warm-up has seen of the ensemble.
struct Window {
  double count = 0;
  double abs_m = 0;  ///< this and the next two are sums over the trajectories
  double m2 = 0;
  double lowest_mode = 0;
  double probes = 0;
  double curvature = 0;  ///< this and the next are sums over the probes
  double curvature2 = 0;
  BinnedSeries action_series;
  BinnedSeries abs_m_series;

  void add(const Summary& summary);
  /// Measures the curvature of the potential, which costs a pass over the field. Collective.
  void probe(const Field& phi, const Action& action);

  /// Updates as much of `previous` as the window can tell.
  Traits traits(const Traits& previous, const Geometry& geometry, const Action& action) const;
  /// Whether the action and |m| show no drift, over at least that many independent samples.
  bool is_stationary(double samples) const;
};

}  // namespace leapfield
