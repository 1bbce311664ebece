// Masses from a time-slice correlator: the cosh effective mass, and a correlated fit of one state.
#pragma once

#include <optional>

#include "lattice/range.hpp"
#include "statistics/quantity.hpp"

namespace leapfield {

/// C(t) = A [exp(−E t) + exp(−E (L − t))], and perhaps a constant.
struct OneState {
  Index extent;       ///< L
  bool has_constant;  ///< If so, what is fitted is C(t) − C(⌊L/2⌋), in which it cancels.

  /// The last time at which there is something to fit.
  Index last_time() const { return extent / 2 - (has_constant ? 1 : 0); }
  /// What is fitted at time t, over A exp(−E `origin`).
  double shape(double energy, Index time, Index origin) const;
};

struct MassFit {
  /// Below this q, a fit over an automatic range has its error widened by √(χ²/dof).
  static constexpr double kPoorQ = 0.01;

  Estimate mass;
  /// How far an excited state that the fit cannot rule out would have raised the mass. The error of a fit
  /// over an automatic range includes it.
  double excited_shift = kUnknown;
  Range times;  ///< a wide range is thinned to as many points as the statistics can correlate
  double chi2 = kUnknown;
  Index degrees_of_freedom = 0;
  double q = kUnknown;        ///< the chance of a larger χ²
  std::vector<double> curve;  ///< the fitted C(t), for each of `times`
};

/// `correlator` holds t = 0..L/2, from one ensemble. Left to itself, the range ends where the signal does,
/// and starts well after the first time from which a single state fits. The mass is unknown if there
/// is no signal.
MassFit fit_mass(std::span<const Quantity> correlator, const OneState& model, std::optional<Range> times);

/// The E that reproduces the ratio of times t and t + 1, from t = 0 to well past the end of the signal.
std::vector<Estimate> effective_masses(std::span<const Quantity> correlator, const OneState& model);

}  // namespace leapfield
