#include "sampler/hmc.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "sampler/field_algebra.hpp"

namespace leapfield {

Course Hmc::course(Trajectory id) const {
  return course_of(dynamics_.recipe(), RandomStream(key_, id, Purpose::length).uniform());
}

Transition Hmc::update(Sample& sample, Trajectory id, double leniency) {
  const Course path = course(id);
  const Energy initial{dynamics_.metric().draw(velocity_, key_, id), sample.local_action};
  const Index forces = dynamics_.integrate(path, sample, proposal_, velocity_);
  const double change = dynamics_.energy_change(initial, proposal_, velocity_);

  const double acceptance = std::exp(-std::max(change / leniency, 0.0));
  const bool accepted = RandomStream(key_, id, Purpose::accept).uniform() < acceptance;
  if (accepted) std::swap(sample, proposal_);

  return {.energy_change = change,
          .accepted = accepted,
          .acceptance = acceptance,
          .divergent = change > kDivergence * leniency,
          .step_size = path.step,
          .steps = path.steps,
          .forces = forces};
}

double Hmc::irreversibility(Sample& sample, Trajectory id) {
  const Course path = course(id);
  dynamics_.metric().draw(velocity_, key_, id);
  dynamics_.integrate(path, sample, proposal_, velocity_);
  const double went = squared_distance(proposal_.phi, sample.phi);
  proposal_.force_is_known = false;
  dynamics_.integrate({-path.step, path.steps}, proposal_, proposal_, velocity_);
  const double ratio = std::sqrt(squared_distance(proposal_.phi, sample.phi) / went);
  return std::isfinite(ratio) ? ratio : std::numeric_limits<double>::infinity();
}

}  // namespace leapfield
