#include "sampler/sampler.hpp"

#include "sampler/reflection.hpp"
#include "sampler/well_shift.hpp"

namespace leapfield {

Sampler::Sampler(const Geometry& geometry, const Action& action, RandomKey key)
    : geometry_(geometry),
      action_(action),
      key_(key),
      sample_(geometry, action.components),
      dynamics_(geometry, action),
      hmc_(geometry, action.components, dynamics_, key) {}

void Sampler::configure(const Recipe& recipe) {
  if (dynamics_.configure(recipe)) sample_.force_is_known = false;
  if (recipe.nuts && !nuts_) nuts_.emplace(geometry_, action_.components, dynamics_, key_);
  if (recipe.cluster_updates > 0 && !clusters_) clusters_.emplace(geometry_, action_);
  if (recipe.local_sweeps > 0 && !sweeps_) sweeps_.emplace(geometry_, action_);
}

Transition Sampler::iterate(Trajectory id, double leniency) {
  const Recipe& recipe = dynamics_.recipe();
  const Transition transition = recipe.nuts ? nuts_->update(sample_, id) : hmc_.update(sample_, id, leniency);
  if (recipe.reflection && shift_by_wells(sample_, action_, key_, id)) survey();
  const bool reflected = recipe.reflection && reflect(sample_, action_.source, key_, id);
  update_clusters(recipe, id);
  if (reflected || recipe.cluster_updates > 0) survey();
  return transition;
}

void Sampler::update_clusters(const Recipe& recipe, Trajectory id) {
  for (int update = 0; update < recipe.cluster_updates; ++update) {
    for (int sweep = 0; sweep < recipe.local_sweeps; ++sweep) {
      if (!sweep_shape_) sweep_shape_ = fit_sweep_shape(action_, sample_.phi);
      sweeps_->sweep(sample_.phi, *sweep_shape_, key_, id, update * recipe.local_sweeps + sweep);
    }
    clusters_->update(sample_.phi, key_, id, update);
  }
}

}  // namespace leapfield
