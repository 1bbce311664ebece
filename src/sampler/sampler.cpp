#include "sampler/sampler.hpp"

#include "sampler/reflection.hpp"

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
}

Transition Sampler::iterate(Trajectory id, double leniency) {
  const Recipe& recipe = dynamics_.recipe();
  const Transition transition = recipe.nuts ? nuts_->update(sample_, id) : hmc_.update(sample_, id, leniency);
  const bool changed = recipe.reflection && reflect(sample_, action_.source, key_, id);
  if (changed) survey();
  return transition;
}

}  // namespace leapfield
