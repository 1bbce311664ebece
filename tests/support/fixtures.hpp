// Actions, fields and lattices that many tests start from.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "actions/model.hpp"
#include "lattice/random.hpp"

namespace leapfield::fixtures {

/// The λ/4 convention.
inline ActionSettings phi4(double mass2, double lambda, int components = 1, double source = 0) {
  return {"phi4", "lambda/4", {{"mass2", {mass2}}, {"lambda", {lambda}}}, components, source};
}
inline ActionSettings hopping(double kappa, double lambda, int components = 1, double source = 0) {
  return {"phi4", "hopping", {{"kappa", {kappa}}, {"lambda", {lambda}}}, components, source};
}
inline ActionSettings polynomial(double kinetic, const std::vector<double>& coefficients,
                                 int components = 1) {
  return {"polynomial", "", {{"kinetic", {kinetic}}, {"coefficients", coefficients}}, components};
}
inline ActionSettings sine_gordon(double mass2, double coupling, double beta, double source = 0) {
  return {"sine_gordon", "", {{"mass2", {mass2}}, {"coupling", {coupling}}, {"beta", {beta}}}, 1, source};
}

inline Action action_on(const LatticeSize& size, const ActionSettings& settings) {
  return make_action(settings, static_cast<int>(size.size()));
}

/// Every grid of all the ranks that fits the lattice.
inline std::vector<ProcessGrid> grids_for(const LatticeSize& size) {
  std::vector<ProcessGrid> grids;
  const int ranks = Communicator::world().size();
  for (int columns = 1; columns <= ranks; ++columns) {
    if (ranks % columns == 0 && ranks / columns <= size[0] && columns <= (size.size() > 1 ? size[1] : 1)) {
      grids.push_back({ranks / columns, columns});
    }
  }
  return grids;
}

inline std::string describe(const LatticeSize& size, ProcessGrid grid) {
  return fmt::format("lattice {} on ranks {}", fmt::join(size, "x"), fmt::join(grid, "x"));
}

/// Normal numbers that depend on the seed and the global site alone.
inline Field noise(const Geometry& geometry, int components, RandomKey seed, double scale = 1) {
  Field field(geometry, components);
  for (int a = 0; a < components; ++a) {
    const RandomStream stream(seed, {Phase::warmup, 0}, Purpose::hot_start, 0, a);
    geometry.block().for_each_run({0, geometry.block().volume}, [&](Range run, Index first) {
      stream.normals(first, field.local(a).subspan(run.begin, run.size()));
    });
    for (double& value : field.local(a)) value *= scale;
  }
  return field;
}

/// The whole field on every rank, one component after another.
inline std::vector<double> gathered(const Field& field) {
  const Geometry& geometry = field.geometry();
  std::vector<double> whole(geometry.volume() * field.components());
  for (int a = 0; a < field.components(); ++a) {
    for (Index x = 0; x < geometry.block().volume; ++x)
      whole[a * geometry.volume() + geometry.block().global_site(x)] = field.data(a)[x];
  }
  geometry.communicator().sum(whole);
  return whole;
}

/// The global site one step (`direction` is -1 or 1) from another.
inline Index beside(const LatticeSize& size, Index site, std::size_t axis, int direction) {
  Index stride = 1;
  for (std::size_t later = axis + 1; later < size.size(); ++later) stride *= size[later];
  const Index at = site / stride % size[axis];
  return site + ((at + direction + size[axis]) % size[axis] - at) * stride;
}

/// NaN if there is one.
inline double largest_difference(const std::vector<double>& a, const std::vector<double>& b) {
  double largest = 0;
  for (std::size_t i = 0; i < a.size() && !std::isnan(largest); ++i)
    largest = std::max(std::abs(a[i] - b.at(i)), largest);
  return largest;
}

}  // namespace leapfield::fixtures
