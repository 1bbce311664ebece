// The updates give one field, whatever the ranks, threads and instruction set.
#include "sampler/cluster/swendsen_wang.hpp"
#include "sampler/local/local_sweep.hpp"
#include "updates/cases.hpp"

namespace leapfield {
namespace {

constexpr SweepShape kPoint{.offset = 0.01, .slope = 0.5, .saturation = 0.1, .noise = 0.3};
constexpr SweepShape kShell{.radius = 0.9, .slope = 0.1, .noise = 0.3};

std::vector<Action> actions_for(const LatticeSize& size) {
  const auto dimensions = static_cast<int>(size.size());
  return {hopping(dimensions, 0.7 / dimensions, 1), hopping(dimensions, 1.0 / dimensions, 1, 3, -0.05)};
}

struct Outcome {
  Field phi;
  double acceptance = 0;
};

Outcome updated(const Geometry& geometry, const Action& action) {
  Outcome outcome{noisy_field(geometry, action.components)};
  LocalSweep sweeps(geometry, action);
  SwendsenWang clusters(geometry, action);
  for (int round = 0; round < 2; ++round) {
    const Trajectory trajectory{Phase::production, 5};
    outcome.acceptance +=
        sweeps.overall(sweeps.sweep(outcome.phi, round == 0 ? kPoint : kShell, 1, trajectory, round));
    clusters.update(outcome.phi, 1, trajectory, round);
  }
  return outcome;
}

/// The values of `part` that are further than `tolerance` from those of the `whole` lattice.
Index differences(const Field& part, const Field& whole, double tolerance = 0) {
  const Block& block = part.geometry().block();
  Index count = 0;
  for (int a = 0; a < part.components(); ++a) {
    for (Index site = 0; site < block.volume; ++site) {
      count += std::abs(part.data(a)[site] - whole.data(a)[block.global_site(site)]) <= tolerance ? 0 : 1;
    }
  }
  return count;
}

TEST(DistributedUpdates, GiveTheFieldOfOneRank) {
  for (const LatticeSize& size : awkward_sizes()) {
    const Geometry whole(size, Communicator::self());
    for (const Action& action : actions_for(size)) {
      const Outcome expected = updated(whole, action);
      EXPECT_GT(differences(expected.phi, noisy_field(whole, action.components)), 0);
      for (const ProcessGrid grid : grids_for(size)) {
        SCOPED_TRACE(testing::PrintToString(size) + " on " + testing::PrintToString(grid));
        const Geometry geometry(size, Communicator::world(), grid);
        const Outcome outcome = updated(geometry, action);
        EXPECT_EQ(differences(outcome.phi, expected.phi), 0);
        EXPECT_EQ(outcome.acceptance, expected.acceptance);
      }
    }
  }
}

TEST(DistributedUpdates, GiveTheFieldOfOneThread) {
  for (const LatticeSize& size : {LatticeSize{38, 36, 37}, LatticeSize{222, 230}}) {
    const Geometry whole(size, Communicator::self());
    const Geometry geometry(size, Communicator::world());
    for (const Action& action : actions_for(size)) {
      const Threads one(1);
      const Outcome expected = updated(whole, action);
      for (const int count : {2, 3}) {
        const Threads threads(count);
        EXPECT_EQ(differences(updated(geometry, action).phi, expected.phi), 0) << count << " threads";
      }
    }
  }
}

TEST(DistributedUpdates, FitTheShapeOfOneRank) {
  const LatticeSize size{7, 6, 5};
  const Geometry whole(size, Communicator::self());
  const Geometry geometry(size, Communicator::world(), grids_for(size)[grids_for(size).size() / 2]);
  for (const Action& action : actions_for(size)) {
    Outcome expected = updated(whole, action);
    Outcome outcome = updated(geometry, action);
    EXPECT_EQ(fit_sweep_shape(action, outcome.phi), fit_sweep_shape(action, expected.phi));
  }
}

TEST(Updates, AgreeToRoundingOnEveryInstructionSet) {
  for (const LatticeSize& size : awkward_sizes()) {
    SCOPED_TRACE(testing::PrintToString(size));
    const Geometry geometry(size, Communicator::self());
    for (const Action& action : actions_for(size)) {
      const Outcome expected = updated(geometry, action);
      on_every_instruction_set(
          [&] { EXPECT_EQ(differences(updated(geometry, action).phi, expected.phi, 1e-11), 0); });
    }
  }
}

}  // namespace
}  // namespace leapfield
