#include "sampler/field_algebra.hpp"

#include <algorithm>

#include "kernels/moves.hpp"

namespace leapfield {

void fill_with_noise(Field& field, int component, const Chunk& chunk, const RandomStream& stream) {
  field.geometry().block().for_each_run(chunk.sites, [&](Range run, Index first) {
    stream.normals(first, field.local(component).subspan(run.begin, run.size()));
  });
}

double dot(const Field& a, const Field& b) {
  return sum_over_lattice(a, [&](const Chunk& chunk) {
    double total = 0;
    for (int i = 0; i < a.components(); ++i) {
      total += dot(a.data(i) + chunk.sites.begin, b.data(i) + chunk.sites.begin, chunk.sites.size());
    }
    return total;
  });
}

double squared_distance(const Field& a, const Field& b) {
  return sum_over_lattice(a, [&](const Chunk& chunk) {
    alignas(kCacheLine) double difference[kChunkSites];
    const Index count = chunk.sites.size();
    double total = 0;
    for (int i = 0; i < a.components(); ++i) {
      std::copy_n(a.data(i) + chunk.sites.begin, count, difference);
      add_scaled(-1, b.data(i) + chunk.sites.begin, 0, difference, count);
      total += dot(difference, difference, count);
    }
    return total;
  });
}

void add(double weight, const Field& added, Field& target) {
  for_each_chunk(target, [&](const Chunk& chunk) {
    for (int i = 0; i < target.components(); ++i) {
      add_scaled(weight, added.data(i) + chunk.sites.begin, 0, target.data(i) + chunk.sites.begin,
                 chunk.sites.size());
    }
  });
}

}  // namespace leapfield
