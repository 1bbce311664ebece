// Lattices, actions and fields that the tests of the cluster and local updates share.
#pragma once

#include <vector>

#include "lattice/threads.hpp"
#include "support/fixtures.hpp"
#include "support/instruction_sets.hpp"

namespace leapfield {

using fixtures::grids_for;
using fixtures::on_every_instruction_set;

inline Action hopping(int dimensions, double kappa, double lambda, int components = 1, double source = 0) {
  return make_action(fixtures::hopping(kappa, lambda, components, source), dimensions);
}

/// Extents of 2, odd and prime ones, rows shorter and longer than a vector or a chunk, and blocks one slice
/// thick.
inline std::vector<LatticeSize> awkward_sizes() {
  return {{2},         {7},          {2503},       {2, 2},    {6, 2},    {2, 6},
          {3, 5},      {13, 11},     {12, 70},     {6, 1100}, {6, 6, 2}, {7, 5, 9},
          {6, 12, 16}, {3, 2, 2, 3}, {6, 5, 4, 6}, {4, 32},   {5, 17},   {4, 3, 24}};
}

/// Normal numbers about 1/2, the same however the lattice is cut.
inline Field noisy_field(const Geometry& geometry, int components) {
  Field phi = fixtures::noise(geometry, components, 7, 0.5);
  for (int a = 0; a < components; ++a) {
    for (double& value : phi.local(a)) value += 0.5;
  }
  return phi;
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
