// What `measure` reports for one ensemble.
#pragma once

#include "analysis/field_tables.hpp"
#include "analysis/linear_algebra.hpp"
#include "analysis/mass_fit.hpp"

namespace leapfield {

/// Values with errors, at consecutive points.
struct Curve {
  std::vector<double> value;
  std::vector<double> error;

  void append(const Estimate& point) {
    value.push_back(point.value);
    error.push_back(point.error);
  }
};

/// A connected correlator, for t = 0..L0/2, and the energy of its lowest state.
struct Channel {
  std::string name;  ///< zero_momentum, radial, goldstone, or momentum_1 to momentum_3
  Curve correlator;
  Curve effective_mass;
  MassFit fit;
};

/// ⟨|φ(k)|²⟩/V for the modes 0..L/2 along one axis.
struct Propagator {
  std::vector<double> momentum2;  ///< k̂²
  Curve power;
};

struct Histogram {
  std::string variable;  ///< m, or for O(N) m0 with a source and abs_m without
  std::vector<double> edges;
  Curve density;
};

struct Measurement {
  EnsembleResult result;
  bool ordered = false;
  Curve correlator;  ///< C(t) for t = 0..L0/2, with nothing subtracted
  std::vector<Channel> channels;
  std::vector<Propagator> propagators;  ///< one for each axis
  Curve all_momenta;
  Histogram histogram;

  /// The one with the lowest state at zero momentum: the Goldstone channel if there is one.
  const Channel& lightest() const;
};

struct FitOptions {
  std::optional<Range> times;
  std::optional<bool> ordered;  ///< left out, u4 decides
};

/// `tables` are the root's. Throws InputError if two replicas are copies of each other.
Measurement analyse_fields(const SavedEnsemble& saved, const FieldTables& tables, const FitOptions& options);

/// For each bin, the sum of C(t) over its configurations, as [t][bin] for t = 0..L0/2.
Matrix correlator_sums(const FieldTables& tables, Range spectrum, Index extent);

/// From t = 0..L/2 to t = 0..L − 1, by C(t) = C(L − t).
std::vector<double> mirrored(std::vector<double> half, Index extent);

}  // namespace leapfield
