// Everything that `measure` takes from one field, as two rows of numbers.
#pragma once

#include "observables/scalars.hpp"
#include "observables/spectrometer.hpp"
#include "observables/summary.hpp"

namespace leapfield {

/// The columns of the row of scalars: these, then each component of m, then each FieldObservable.
struct ScalarLayout {
  enum Column { kActionColumn, kPhi2Column, kGradient2Column, kLowestModeColumn, kSecondModeColumn, kFixed };

  explicit ScalarLayout(int components);

  Range magnetization;
  Range field_observables;
  Index size;
};

/// Owns a field, to be filled by the caller. On a geometry of one rank it may be used by any one thread.
class Measurer {
 public:
  /// The geometry and the action must outlive it.
  Measurer(const Geometry& geometry, const Action& action, const SpectrumLayout& spectra);

  Field& field() { return phi_; }
  /// Collective.
  void measure(std::span<double> scalars, std::span<double> spectra);

 private:
  const Action& action_;
  ScalarLayout layout_;
  Field phi_;
  Surveyor surveyor_;
  Summary summary_;
  Spectrometer spectrometer_;
  Index second_mode_;  // its place among the spectra
};

/// The part of a table of such rows that the history has too.
SummarySeries summaries_of(std::span<const double> table, const ScalarLayout& layout);

}  // namespace leapfield
