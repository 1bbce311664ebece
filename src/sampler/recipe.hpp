// Everything that decides how the chain moves.
#pragma once

#include <array>
#include <string_view>

namespace leapfield {

enum class MassMatrix { fourier, identity };
enum class Splitting { harmonic, none };
/// Under harmonic splitting, the mean of the field either turns about zero or drifts freely.
enum class ZeroMode { harmonic, free };
enum class Integrator { leapfrog, omelyan2, omelyan4, force_gradient };
/// `mixed` solves for a kick's increment in single precision.
enum class Precision { mixed, full };

/// What inputs and outputs call each value, in the order of the enumeration.
constexpr std::array<std::string_view, 2> names(MassMatrix) { return {"fourier", "identity"}; }
constexpr std::array<std::string_view, 2> names(Splitting) { return {"harmonic", "none"}; }
constexpr std::array<std::string_view, 2> names(ZeroMode) { return {"harmonic", "free"}; }
constexpr std::array<std::string_view, 4> names(Integrator) {
  return {"leapfrog", "omelyan2", "omelyan4", "force_gradient"};
}
constexpr std::array<std::string_view, 2> names(Precision) { return {"mixed", "double"}; }

template <class Choice>
constexpr std::string_view name_of(Choice choice) {
  return names(choice)[static_cast<std::size_t>(choice)];
}

/// The [hmc] and [cluster] tables with nothing left to choose.
struct Recipe {
  MassMatrix mass_matrix = MassMatrix::fourier;
  double fourier_mass2 = 1;  ///< μ² in M = z(−Δ) + μ²
  Splitting splitting = Splitting::harmonic;
  ZeroMode zero_mode = ZeroMode::harmonic;
  Integrator integrator = Integrator::omelyan2;
  double step_size = 0.5;  ///< the largest step taken
  double length = 1.5;     ///< mean length of a trajectory, unless `nuts`
  double jitter = 0.3;     ///< a trajectory's length (its step, under `nuts`) varies by up to this fraction
  bool nuts = false;
  int max_depth = 10;  ///< a no-U-turn trajectory takes fewer than 2^max_depth steps
  Precision precision = Precision::mixed;
  int cluster_updates = 0;
  int local_sweeps = 0;     ///< before each cluster update
  bool reflection = false;  ///< whether a reflection of the whole field is proposed after each trajectory

  bool operator==(const Recipe&) const = default;
};

/// Whether a kick and a drift can be one pass over two successive fields.
inline bool suits_stencil_flow(const Recipe& recipe) {
  return recipe.mass_matrix == MassMatrix::identity && recipe.splitting == Splitting::none &&
         recipe.integrator != Integrator::force_gradient && !recipe.nuts;
}

}  // namespace leapfield
