#include "sampler/dynamics.hpp"

#include <cmath>
#include <limits>
#include <tuple>

namespace leapfield {
namespace {

/// The parts of a recipe that a flow is made for.
auto flow_settings(const Recipe& recipe) {
  return std::tuple(recipe.mass_matrix, recipe.fourier_mass2, recipe.splitting, recipe.zero_mode,
                    recipe.precision, suits_stencil_flow(recipe));
}

}  // namespace

Dynamics::Dynamics(const Geometry& geometry, const Action& action)
    : geometry_(geometry),
      action_(action),
      metric_(geometry, action.components),
      surveyor_(geometry, action) {}

bool Dynamics::configure(const Recipe& recipe) {
  const bool changed = !flow_ || flow_settings(recipe) != flow_settings(recipe_);
  recipe_ = recipe;
  if (!changed) return false;
  const bool fourier = recipe.mass_matrix == MassMatrix::fourier;
  metric_.set(fourier ? action_.kinetic : 0, fourier ? recipe.fourier_mass2 : 1);
  flow_ = suits_stencil_flow(recipe) ? make_stencil_flow(action_)
                                     : make_general_flow(geometry_, action_, metric_, recipe);
  return true;
}

void Dynamics::survey(Sample& sample) {
  surveyor_.summarise(sample.phi, sample.summary);
  sample.local_action = surveyor_.local_action();
  sample.force_is_known = false;
}

void Dynamics::prepare(Sample& sample) {
  flow_->prepare(sample.phi);
  sample.force_is_known = true;
}

Index Dynamics::integrate(Course course, Sample& start, Sample& end, Field& velocity) {
  const Schedule schedule(recipe_.integrator, course.step, course.steps);
  const Index forces = flow_->integrate(schedule, start.phi, end.phi, velocity, start.force_is_known);
  start.force_is_known = false;
  survey(end);
  end.force_is_known = true;
  return forces;
}

double Dynamics::energy_change(const Energy& initial, const Sample& sample, Field& velocity) {
  const double local =
      (metric_.kinetic_energy(velocity) - initial.kinetic) + (sample.local_action - initial.action);
  const double change = geometry_.communicator().sum(local);
  return std::isfinite(change) ? change : std::numeric_limits<double>::infinity();
}

}  // namespace leapfield
