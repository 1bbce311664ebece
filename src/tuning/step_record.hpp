// The acceptance seen at the steps that were really taken, in bounded memory.
#pragma once

#include <map>

#include "lattice/range.hpp"
#include "tuning/acceptance_model.hpp"

namespace leapfield {

struct StepRecord {
  std::map<int, double> trajectories_at;  ///< by rounded log step
  double trajectories = 0;
  double acceptance = 0;   ///< summed
  double acceptance2 = 0;  ///< summed squares

  void add(double step, double its_acceptance);
  /// The standard error of the mean acceptance.
  double error() const;
  /// The law of that power under which these steps would have had, on average, the acceptance they had.
  ErrorLaw fit(double power) const;
};

}  // namespace leapfield
