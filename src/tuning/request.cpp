#include "tuning/request.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "actions/action.hpp"
#include "lattice/input_error.hpp"
#include "sampler/start.hpp"

namespace leapfield {
namespace {

void require(bool holds, const std::string& message) {
  if (!holds) throw InputError(message);
}

void check_trajectory(const Request& request) {
  require(!(request.nuts && request.length),
          "hmc.length is given, but with hmc.steps = \"nuts\" each trajectory finds its own. Remove one of "
          "them.");
  if (!request.step_size || !request.length) return;
  const double steps = *request.length / *request.step_size;
  require(steps <= kMaxSteps, fmt::format("hmc.length / hmc.step_size is {:g} steps, above the limit of {}. "
                                          "Use a larger step or a shorter length.",
                                          steps, kMaxSteps));
  if (!request.steps) return;
  require(std::abs(steps / static_cast<double>(*request.steps) - 1) < 1e-6,
          fmt::format("hmc.step_size = {} times hmc.steps = {} is not hmc.length = {}. Any two fix the "
                      "third: remove one.",
                      *request.step_size, *request.steps, *request.length));
}

/// Beyond these limits the numbers that a trajectory works with lose their meaning to rounding.
void check_scales(const Request& request, const Action& action) {
  const double width = site_width(action, 1);
  const double order = std::abs(uniform_minimum(action));
  require(width > 1e-9 && width < 1e9 && order < std::min(1e7 * width, 1e10),
          "action: its keys make the field fluctuate by less than 1e-9, by more than 1e9, or by less than "
          "1e-7 of its size. Rescale the field.");
  require(request.precision == Precision::full || order < 3e4 * width,
          "hmc.precision: the field fluctuates by less than 3e-5 of its size, which single precision cannot "
          "follow. Set it to \"double\".");
  // A natural step is about 1 with the Fourier mass matrix, and about the width with unit mass.
  const auto is_sane = [&](double step) {
    return step > 1e-6 * std::min(width, 1.0) && step < 1e6 * std::max(width, 1.0);
  };
  const std::string fault =
      " is more than a million times off the scale of this action. Change it, or leave it to \"auto\".";
  require(!request.step_size || is_sane(*request.step_size), "hmc.step_size" + fault);
  require(!request.length || is_sane(*request.length), "hmc.length" + fault);
}

}  // namespace

void check_request(const Request& request, const Action& action) {
  check_trajectory(request);
  check_scales(request, action);
  require(!(request.mass_matrix == MassMatrix::identity && request.fourier_mass2),
          "hmc.fourier_mass2 is given, but hmc.mass_matrix = \"identity\" has no such parameter. Remove one "
          "of them.");
  require(!(request.splitting == Splitting::none && request.zero_mode == ZeroMode::free),
          "hmc.zero_mode = \"free\" is a form of harmonic splitting, but hmc.splitting = \"none\". Remove "
          "one of them.");
  require(
      !(request.cluster_updates == 0 && request.local_sweeps > 0),
      "cluster.local_sweeps come before each cluster update, but cluster.updates = 0. Remove one of them.");
  require(action.potential->is_even() ||
              !(request.cluster_updates > 0 || request.local_sweeps > 0 || request.reflection == true),
          "cluster.updates, cluster.local_sweeps and cluster.reflection need a potential with V(−φ) = V(φ). "
          "Remove them.");
}

Request request_for(const Recipe& recipe) {
  return {.mass_matrix = recipe.mass_matrix,
          .fourier_mass2 = recipe.fourier_mass2,
          .splitting = recipe.splitting,
          .zero_mode = recipe.zero_mode,
          .integrator = recipe.integrator,
          .step_size = recipe.step_size,
          .nuts = recipe.nuts,
          .max_depth = recipe.max_depth,
          .length = recipe.length,
          .jitter = recipe.jitter,
          .precision = recipe.precision,
          .cluster_updates = recipe.cluster_updates,
          .local_sweeps = recipe.local_sweeps,
          .reflection = recipe.reflection,
          .warmup = 0};
}

std::string to_toml(const Recipe& recipe) {
  std::string text = fmt::format("[hmc]\nmass_matrix = \"{}\"\n", name_of(recipe.mass_matrix));
  if (recipe.mass_matrix == MassMatrix::fourier)
    text += fmt::format("fourier_mass2 = {}\n", recipe.fourier_mass2);
  text += fmt::format("splitting = \"{}\"\n", name_of(recipe.splitting));
  if (recipe.splitting == Splitting::harmonic)
    text += fmt::format("zero_mode = \"{}\"\n", name_of(recipe.zero_mode));
  text += fmt::format("integrator = \"{}\"\nstep_size = {}\n", name_of(recipe.integrator), recipe.step_size);
  text += recipe.nuts ? fmt::format("steps = \"nuts\"\nmax_depth = {}\n", recipe.max_depth)
                      : fmt::format("length = {}\n", recipe.length);
  text += fmt::format("jitter = {}\nprecision = \"{}\"\n", recipe.jitter, name_of(recipe.precision));
  return text + fmt::format("\n[cluster]\nupdates = {}\nlocal_sweeps = {}\nreflection = {}\n",
                            recipe.cluster_updates, recipe.local_sweeps, recipe.reflection);
}

}  // namespace leapfield
