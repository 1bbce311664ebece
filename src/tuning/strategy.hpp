// From an ensemble's traits to a recipe, for whatever the user has left open.
#pragma once

#include "tuning/acceptance_model.hpp"
#include "tuning/cost_model.hpp"
#include "tuning/request.hpp"
#include "tuning/traits.hpp"

namespace leapfield {

/// Never changes a value that the request gives. The geometry and the action must outlive it.
class Strategy {
 public:
  Strategy(const Geometry& geometry, const Action& action, const Request& request);

  const Request& request() const { return request_; }
  /// Whether the request leaves the step size open.
  bool tunes_step() const { return !request_.given_step(); }

  /// All that theory can choose. The integrator and the step size are first estimates.
  Recipe recipe_for(const Traits& traits) const;
  /// The same for a field that may be far from equilibrium. It has cluster updates if it may, so that neither
  /// domain walls nor a barrier that HMC cannot cross falsify the traits.
  Recipe recipe_for_start(const Traits& traits) const;

  /// The recipe at another step size, with the length that follows if the number of steps is given.
  Recipe with_step(Recipe recipe, double step_size) const;
  /// The step size beyond which nothing is gained.
  double step_cap(const Recipe& recipe, const Traits& traits) const;

  /// Modelled time for an independent sample, up to a factor that the step and the integrator do not change.
  double cost_per_sample(const Recipe& recipe, const ErrorLaw& law) const;
  /// The recipe at the step, up to `cap`, that has the requested acceptance, or else the least cost.
  Recipe with_best_step(const Recipe& recipe, const ErrorLaw& law, double cap,
                        std::optional<double> acceptance) const;

 private:
  /// What moves the field best.
  enum class Regime {
    weak,      ///< Fourier-accelerated trajectories
    heavy,     ///< trajectories of unit mass, since the mass leaves all modes with much the same frequency
    middling,  ///< trajectories of unit mass, with sweeps and clusters
    strong,    ///< sweeps and clusters, with short trajectories
  };

  Regime regime_of(const Traits& traits) const;
  bool may_cluster() const;
  bool has_defects(const Traits& traits) const;
  Recipe choose(const Traits& traits, int fewest_cluster_updates) const;
  void choose_updates(Recipe& recipe, const Traits& traits, int fewest_cluster_updates) const;
  void choose_mass_matrix(Recipe& recipe, const Traits& traits) const;
  void choose_trajectory(Recipe& recipe, const Traits& traits) const;
  double natural_length(const Recipe& recipe, const Traits& traits) const;

  const Geometry& geometry_;
  const Action& action_;
  Request request_;
  CostModel costs_;
};

}  // namespace leapfield
