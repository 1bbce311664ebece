#include "tuning/cost_model.hpp"

#include <array>

#include "sampler/integrator.hpp"

namespace leapfield {
namespace {

// By dimension, from tests/benchmarks on lattices of about 10⁵ sites.
using ByDimension = std::array<double, 4>;
constexpr ByDimension kStencilForce{0.3, 0.3, 0.45, 0.65};
constexpr ByDimension kSingleSolve{0.95, 0.6, 0.7, 0.85};
constexpr ByDimension kDoubleSolve{1.0, 1.1, 1.4, 1.6};
constexpr ByDimension kColouring{0.7, 0.7, 0.9, 1.0};
constexpr ByDimension kEnergy{0.3, 0.3, 0.4, 0.5};
constexpr ByDimension kClusterUpdate{1.4, 1.6, 2.4, 3.4};
constexpr ByDimension kSweep{2.0, 2.0, 2.2, 2.8};
constexpr double kKickAndDrift = 0.35;
constexpr double kNoise = 1.0;

}  // namespace

double CostModel::force(const Recipe& recipe) const {
  const int d = dimensions - 1;
  if (suits_stencil_flow(recipe)) return kStencilForce[d];
  if (recipe.mass_matrix == MassMatrix::identity) return kStencilForce[d] + kKickAndDrift;
  if (!has_gradient) return kKickAndDrift;
  return kKickAndDrift + (recipe.precision == Precision::mixed ? kSingleSolve[d] : kDoubleSolve[d]) +
         (recipe.splitting == Splitting::none ? kStencilForce[d] : 0);
}

double CostModel::trajectory_overhead(const Recipe& recipe) const {
  const int d = dimensions - 1;
  const bool transforms = recipe.mass_matrix == MassMatrix::fourier && has_gradient;
  return kNoise + kEnergy[d] + (transforms ? kColouring[d] + kEnergy[d] : 0);
}

double CostModel::updates(const Recipe& recipe) const {
  if (recipe.cluster_updates == 0) return 0;
  const int d = dimensions - 1;
  return kEnergy[d] + recipe.cluster_updates * (kClusterUpdate[d] + recipe.local_sweeps * kSweep[d]) *
                          (1 + 1.0 / components) / 2;
}

double CostModel::iteration(const Recipe& recipe, double steps) const {
  // The first force is left over from the trajectory before, unless something has moved the field since.
  const double first_force =
      recipe.cluster_updates > 0 || recipe.mass_matrix == MassMatrix::identity ? 1 : 0.3;
  return trajectory_overhead(recipe) +
         force(recipe) * (first_force + steps * scheme_of(recipe.integrator).forces()) + updates(recipe);
}

}  // namespace leapfield
