#include "actions/action.hpp"

#include <array>
#include <cmath>
#include <vector>

namespace leapfield {
namespace {

constexpr Index kVector = kCacheLine / sizeof(double);

/// Of the values of φ_0, a whole number of vectors, the first with the least V − hφ_0.
double least_of(const Action& action, const std::vector<double>& candidates) {
  std::vector<double> values(candidates.size());
  action.potential->values({candidates.data(), 0, 1, std::ssize(candidates)}, values.data());
  std::size_t best = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] -= action.source * candidates[i];
    if (values[i] < values[best]) best = i;
  }
  return candidates[best];
}

}  // namespace

UniformPoint at_uniform_field(const Action& action, double phi) {
  std::vector<double> field(kVector * action.components);
  field[0] = phi;
  const Sites site{field.data(), kVector, action.components, 1};
  std::array<double, kVector> value{};
  std::array<double, kVector> slope{};
  std::array<double, kVector> curvature{};
  action.potential->values(site, value.data());
  action.potential->slopes(site, slope.data());
  action.potential->curvatures(site, curvature.data());
  return {.value = value[0] - action.source * phi,
          .slope = slope[0] * (action.potential->is_radial() ? phi : 1) - action.source,
          .curvature = curvature[0]};
}

double uniform_minimum(const Action& action) {
  // The scale of φ is the user's, so search a geometric grid, and then bisect the slope.
  constexpr double kRatio = 1.01;
  constexpr Index kPoints = 2 * 5000;
  static_assert(kPoints % kVector == 0);
  std::vector<double> candidates{0, 0};
  for (double phi = 1e-10; std::ssize(candidates) < kPoints; phi *= kRatio)
    candidates.insert(candidates.end(), {phi, -phi});
  const double near = least_of(action, candidates);
  double low = std::min(near / kRatio, near * kRatio);
  double high = std::max(near / kRatio, near * kRatio);
  for (int halving = 0; halving < 50; ++halving) {
    const double middle = (low + high) / 2;
    (at_uniform_field(action, middle).slope < 0 ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace leapfield
