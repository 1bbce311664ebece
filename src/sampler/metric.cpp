#include "sampler/metric.hpp"

#include <cmath>

#include "kernels/moves.hpp"
#include "sampler/field_algebra.hpp"

namespace leapfield {

void Metric::set(double kinetic, double mass2) {
  if (kinetic == kinetic_ && mass2 == mass2_) return;
  kinetic_ = kinetic;
  mass2_ = mass2;
  if (kinetic == 0) return;
  if (!solver_) solver_.emplace(geometry_, components_);
  solver_->set_operator(kinetic, mass2);
}

CompensatedSum Metric::draw(Field& velocity, RandomKey key, Trajectory trajectory) {
  const double scale = std::sqrt(solve_factor());
  for_each_chunk(velocity, [&](const Chunk& chunk) {
    double square = 0;
    for (int a = 0; a < velocity.components(); ++a) {
      fill_with_noise(velocity, a, chunk, RandomStream(key, trajectory, Purpose::momentum, 0, a));
      double* noise = velocity.data(a) + chunk.sites.begin;
      square += dot(noise, noise, chunk.sites.size());
      if (scale != 1) rescale(scale, noise, chunk.sites.size());
    }
    *sums_.row(chunk) = square / 2;
  });
  if (kinetic_ > 0) solver_->colour(velocity.data());
  return sums_.total();
}

CompensatedSum Metric::kinetic_energy(Field& velocity) {
  for_each_chunk(velocity, kinetic_ > 0, [&](const Chunk& chunk) {
    double twice = 0;
    for (int a = 0; a < velocity.components(); ++a) {
      const double* v = velocity.data(a);
      const Moments moments =
          kinetic_ > 0 ? quadratic_moments(chunk, geometry_.dimensions(), v)
                       : Moments{dot(v + chunk.sites.begin, v + chunk.sites.begin, chunk.sites.size())};
      twice += kinetic_ * moments.gradient2 + mass2_ * moments.square;
    }
    *sums_.row(chunk) = twice / 2;
  });
  return sums_.total();
}

void Metric::multiply(Field& velocity, Field& momentum) const {
  const Force product{.kinetic = kinetic_, .shift = mass2_};
  for_each_chunk(velocity, !product.is_local(),
                 [&](const Chunk& chunk) { evaluate(product, chunk, velocity, momentum.data()); });
}

}  // namespace leapfield
