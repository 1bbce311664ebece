// Lattices, actions and fields that the tests of the cluster and local updates share.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "actions/model.hpp"
#include "lattice/random.hpp"
#include "lattice/simd.hpp"
#include "lattice/threads.hpp"

namespace leapfield {

inline Action hopping(int dimensions, double kappa, double lambda, int components = 1, double source = 0) {
  return make_action({"phi4", "hopping", {{"kappa", {kappa}}, {"lambda", {lambda}}}, components, source},
                     dimensions);
}

/// Extents of 2, odd and prime ones, rows shorter and longer than a vector or a chunk, and blocks one slice
/// thick.
inline std::vector<LatticeSize> awkward_sizes() {
  return {{2},      {7},       {2503},    {2, 2},    {6, 2},      {2, 6},       {3, 5},      {13, 11},
          {12, 70}, {6, 1100}, {6, 6, 2}, {7, 5, 9}, {6, 12, 16}, {3, 2, 2, 3}, {6, 5, 4, 6}};
}

/// Every grid of all the ranks that fits the lattice.
inline std::vector<ProcessGrid> grids_for(const LatticeSize& size) {
  const int ranks = Communicator::world().size();
  std::vector<ProcessGrid> grids;
  for (int columns = 1; columns <= (size.size() > 1 ? std::min<Index>(size[1], ranks) : 1); ++columns) {
    if (ranks % columns == 0 && ranks / columns <= size[0]) grids.push_back({ranks / columns, columns});
  }
  return grids;
}

/// Normal numbers about `mean`, the same however the lattice is cut.
inline Field noisy_field(const Geometry& geometry, int components, double mean = 0.5) {
  Field phi(geometry, components);
  for (int a = 0; a < components; ++a) {
    const RandomStream stream(7, {Phase::warmup, 1}, Purpose::hot_start, 0, a);
    geometry.block().for_each_run({0, geometry.block().volume}, [&](Range run, Index first) {
      stream.normals(first, phi.local(a).subspan(run.begin, run.size()));
    });
    for (double& value : phi.local(a)) value = mean + 0.5 * value;
  }
  return phi;
}

/// Calls `check()` with each instruction set that the processor offers.
template <class Check>
void on_every_instruction_set(const Check& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

/// Sets the number of threads for as long as it lives.
class Threads {
 public:
  explicit Threads(int count) { set_thread_count(count); }
  ~Threads() { set_thread_count(before_); }

 private:
  int before_ = thread_count();
};

}  // namespace leapfield
