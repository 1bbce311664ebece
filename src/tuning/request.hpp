// What the user asks of the sampler. An empty value is "auto".
#pragma once

#include <optional>
#include <string>

#include "lattice/range.hpp"
#include "sampler/recipe.hpp"

namespace leapfield {

/// The [hmc] and [cluster] tables, and run.warmup. Members have the names of their keys.
struct Request {
  std::optional<MassMatrix> mass_matrix;
  std::optional<double> fourier_mass2;
  std::optional<Splitting> splitting;
  std::optional<ZeroMode> zero_mode;
  std::optional<Integrator> integrator;
  std::optional<double> step_size;
  std::optional<Index> steps;
  bool nuts = false;  ///< steps = "nuts"
  int max_depth = Recipe().max_depth;
  std::optional<double> length;
  double jitter = Recipe().jitter;
  std::optional<double> target_acceptance;
  Precision precision = Recipe().precision;

  std::optional<int> cluster_updates;  ///< cluster.updates
  std::optional<int> local_sweeps;     ///< cluster.local_sweeps
  std::optional<bool> reflection;      ///< cluster.reflection

  std::optional<Index> warmup;  ///< run.warmup

  /// The step size, if the keys fix it.
  std::optional<double> given_step() const {
    return !step_size && steps && length ? *length / static_cast<double>(*steps) : step_size;
  }

  bool operator==(const Request&) const = default;
};

/// The most steps that a trajectory may be asked to take.
inline constexpr Index kMaxSteps = 1000000;

struct Action;

/// Throws InputError if keys contradict each other or the action. Each key's own range is checked where
/// it is read.
void check_request(const Request& request, const Action& action);

/// Asks for exactly this recipe, with no warm-up.
Request request_for(const Recipe& recipe);

/// The [hmc] and [cluster] tables that ask for exactly this recipe.
std::string to_toml(const Recipe& recipe);

}  // namespace leapfield
