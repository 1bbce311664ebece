#include "sampler/reflection.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "kernels/moves.hpp"
#include "lattice/traversal.hpp"

namespace leapfield {

bool reflect(Sample& sample, double source, RandomKey key, Trajectory id) {
  // A reflection costs a survey and a force, and the sign of m is soon forgotten even at this rate.
  constexpr double kRate = 0.25;
  const RandomStream decisions(key, id, Purpose::reflection, 0);
  if (decisions.uniform(0) >= kRate) return false;

  Field& phi = sample.phi;
  std::vector<double> normal(phi.components());
  RandomStream(key, id, Purpose::reflection, 1).normals(0, normal);
  const double length = std::sqrt(std::inner_product(normal.begin(), normal.end(), normal.begin(), 0.0));
  for (double& component : normal) component /= length;

  const double along =
      std::inner_product(normal.begin(), normal.end(), sample.summary.magnetization.begin(), 0.0);
  const double action_change = 2 * source * normal[0] * along * static_cast<double>(phi.geometry().volume());
  if (decisions.uniform(1) >= std::exp(-action_change)) return false;

  for_each_chunk(phi, [&](const Chunk& chunk) {
    alignas(kCacheLine) double projection[kChunkSites];
    const Index count = chunk.sites.size();
    std::fill_n(projection, count, 0.0);
    for (int a = 0; a < phi.components(); ++a)
      add_scaled(normal[a], phi.data(a) + chunk.sites.begin, 0, projection, count);
    for (int a = 0; a < phi.components(); ++a)
      add_scaled(-2 * normal[a], projection, 0, phi.data(a) + chunk.sites.begin, count);
  });
  return true;
}

}  // namespace leapfield
