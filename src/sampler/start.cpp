#include "sampler/start.hpp"

#include <algorithm>
#include <cmath>

#include "sampler/field_algebra.hpp"

namespace leapfield {

void fill_cold(Field& phi, const Action& action) {
  for (int a = 0; a < phi.components(); ++a)
    std::ranges::fill(phi.local(a), a == 0 ? uniform_minimum(action) : 0.0);
}

void fill_hot(Field& phi, const Action& action, RandomKey key) {
  const double radius = std::abs(uniform_minimum(action));
  const double width = site_width(action, phi.geometry().dimensions());
  for_each_chunk(phi, [&](const Chunk& chunk) {
    for (int a = 0; a < phi.components(); ++a) {
      fill_with_noise(phi, a, chunk, RandomStream(key, {Phase::warmup, 0}, Purpose::hot_start, 0, a));
    }
    for (Index x = chunk.sites.begin; x < chunk.sites.end; ++x) {
      double square = 0;
      for (int a = 0; a < phi.components(); ++a) square += phi.data(a)[x] * phi.data(a)[x];
      for (int a = 0; a < phi.components(); ++a) phi.data(a)[x] *= radius / std::sqrt(square) + width;
    }
  });
}

double site_width(const Action& action, int dimensions) {
  const double minimum = uniform_minimum(action);
  const double least = at_uniform_field(action, minimum).value;
  const auto cost = [&](double width) {
    return action.kinetic * dimensions * width * width +
           at_uniform_field(action, minimum + std::copysign(width, minimum)).value - least;
  };
  double width = 1e-10;
  while (cost(width) < 0.5) width *= 1.1;
  return width;
}

}  // namespace leapfield
