// The sweep's packed sites against the lattice, and the shapes that are fitted for it.
#include <numeric>

#include "sampler/local/local_sweep.hpp"
#include "sampler/local/packing.hpp"
#include "updates/cases.hpp"

namespace leapfield {
namespace {

/// Every site holds its own number, so a packed value says where it came from.
void expect_packing_is_faithful(const LatticeSize& size) {
  SCOPED_TRACE(testing::PrintToString(size));
  const Geometry geometry(size, Communicator::self());
  const Action action = hopping(geometry.dimensions(), 0.5, 1, 1, 0.25);
  Field phi(geometry, 1);
  Field copy(geometry, 1);
  for (Index site = 0; site < geometry.volume(); ++site) phi.data()[site] = static_cast<double>(site);
  const Colouring colouring(geometry);
  SiteBatch batch(action, geometry.dimensions(), colouring.most_in_chunk());
  for (int colour = 0; colour < colouring.colours(); ++colour) {
    for (Index chunk = 0; chunk < std::ssize(geometry.chunks()); ++chunk) {
      gather(phi, geometry.chunks()[chunk], colouring.stripes(chunk, colour), batch);
      ASSERT_EQ(batch.count, colouring.numbers(chunk, colour)[0].size());
      for (Index i = 0; i < batch.count; ++i) {
        const auto site = static_cast<Index>(batch.present[i]);
        Index sum = 0;
        for (int axis = 0; axis < geometry.dimensions(); ++axis) {
          sum += geometry.neighbour(site, axis, -1) + geometry.neighbour(site, axis, 1);
        }
        ASSERT_EQ(batch.pull[i], sum + action.source) << "site " << site;
        batch.proposed[i] = batch.present[i];
      }
      scatter(batch, geometry.chunks()[chunk], colouring.stripes(chunk, colour), copy);
    }
  }
  EXPECT_TRUE(std::ranges::equal(copy.local(0), phi.local(0)));
}

TEST(Packing, FindsEverySiteAndItsNeighbours) {
  on_every_instruction_set([] {
    for (const LatticeSize& size : awkward_sizes()) expect_packing_is_faithful(size);
    for (Index length = 2; length <= 50; ++length) {
      for (const Index rows : {2, 3, 4, 29}) expect_packing_is_faithful({rows, length});
      expect_packing_is_faithful({2, 4, length});
    }
  });
}

/// The mean square change of φ² at a site in one sweep, over its variance: 2 for independent draws.
double mobility(const Geometry& geometry, const Action& action) {
  Field phi(geometry, action.components);
  std::ranges::fill(phi.local(0), uniform_minimum(action));
  LocalSweep sweeps(geometry, action);
  Index number = 0;
  SweepShape shape;
  for (int fit = 0; fit < 3; ++fit) {
    shape = fit_sweep_shape(action, phi);
    for (int i = 0; i < 60; ++i) sweeps.sweep(phi, shape, 5, {Phase::warmup, ++number}, 0);
  }
  const auto squares = [&] {
    std::vector<double> sums(geometry.volume());
    for (int a = 0; a < action.components; ++a) {
      for (Index site = 0; site < geometry.volume(); ++site) sums[site] += std::pow(phi.data(a)[site], 2);
    }
    return sums;
  };
  const std::vector<double> before = squares();
  sweeps.sweep(phi, shape, 5, {Phase::production, 1}, 0);
  const std::vector<double> after = squares();
  const double mean = std::accumulate(before.begin(), before.end(), 0.0) / geometry.volume();
  double jump = 0;
  double variance = 0;
  for (Index site = 0; site < geometry.volume(); ++site) {
    jump += std::pow(after[site] - before[site], 2);
    variance += std::pow(before[site] - mean, 2);
  }
  return jump / variance;
}

TEST(SweepShape, MovesTheFieldFromAColdStartAtAnyCoupling) {
  const Geometry geometry({10, 10, 10}, Communicator::self());
  for (const int components : {1, 4}) {
    for (const double lambda : {0.02, 1.0, 20.0}) {
      for (const double kappa : {0.0, 0.1, 0.2, 0.6}) {
        EXPECT_GT(mobility(geometry, hopping(3, kappa, lambda, components)), 0.25)
            << "N " << components << ", lambda " << lambda << ", kappa " << kappa;
      }
    }
  }
}

}  // namespace
}  // namespace leapfield
