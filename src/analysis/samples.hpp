// The rows of all replicas of one physics, and the scalar observables that they give.
#pragma once

#include "actions/model.hpp"
#include "observables/scalars.hpp"

namespace leapfield {

/// What decides the distribution of the field.
struct Physics {
  LatticeSize size;
  ActionSettings action;

  bool operator==(const Physics&) const = default;
};

/// Such as "phi4", "(hopping)", "kappa=0.27" and "lambda=0.022".
std::vector<std::string> action_words(const ActionSettings& action);
/// "16x16 phi4 (hopping) kappa=0.27 lambda=0.022".
std::string describe(const Physics& physics);

struct Samples {
  Physics physics;
  std::vector<std::string> sources;  ///< one for each replica
  std::shared_ptr<const Ensemble> ensemble;
  SummarySeries series;
};

using Estimates = std::vector<Named<Estimate>>;

Estimates estimate_all(const std::vector<Named<Quantity>>& quantities);

/// What `analyze` reports for one ensemble.
struct EnsembleResult {
  Physics physics;
  std::vector<std::string> sources;
  std::size_t samples = 0;
  Estimates observables;
  std::vector<std::string> warnings;  ///< for each kind of flag: which observables have it, and what to do
};

/// The scalar observables.
std::vector<Named<Quantity>> observables_of(const Samples& sample);
EnsembleResult result_of(const Samples& sample, const std::vector<Named<Quantity>>& observables);

}  // namespace leapfield
