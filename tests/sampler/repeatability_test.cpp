#include <gtest/gtest.h>

#include "lattice/input_error.hpp"
#include "lattice/threads.hpp"
#include "sampler/sampler.hpp"
#include "support/fixtures.hpp"
#include "support/recipes.hpp"
#include "tuning/chain.hpp"

namespace leapfield {
namespace {

using namespace fixtures;

std::vector<double> after_five_trajectories(const Geometry& geometry, const Recipe& recipe) {
  const Action action = action_on(geometry.size(), phi4(-0.4, 0.6, 2, 0.05));
  Sampler sampler(geometry, action, 11);
  sampler.sample().phi = noise(geometry, 2, 1, 0.7);
  sampler.survey();
  sampler.configure(recipe);
  int accepted = 0;
  for (Index number = 1; number <= 5; ++number)
    accepted += sampler.iterate({Phase::production, number}).accepted ? 1 : 0;
  EXPECT_GE(accepted, 2);
  return gathered(sampler.sample().phi);
}

std::vector<Recipe> recipes() {
  const Recipe base{.fourier_mass2 = 0.5, .step_size = 0.1, .length = 0.3, .precision = Precision::full};
  std::vector<Recipe> all = every_dynamics(base);
  all.insert(all.end(), 3, base);
  all[6].integrator = Integrator::force_gradient;
  all[6].reflection = true;
  all[7].cluster_updates = all[7].local_sweeps = 2;
  all[8].nuts = true;
  all[8].step_size = 0.4;
  all[8].max_depth = 4;
  return all;
}

TEST(DistributedSampler, GivesTheFieldsOfOneRankOnAnyGrid) {
  for (const LatticeSize& size : std::vector<LatticeSize>{{23}, {7, 11}, {6, 5, 3}, {5, 3, 2, 7}}) {
    for (const Recipe& recipe : recipes()) {
      const std::vector<double> alone = after_five_trajectories(Geometry(size, Communicator::self()), recipe);
      for (const ProcessGrid grid : grids_for(size)) {
        const Geometry geometry(size, Communicator::world(), grid);
        EXPECT_LT(largest_difference(after_five_trajectories(geometry, recipe), alone), 1e-9)
            << describe(size, grid) << "\n"
            << to_toml(recipe);
      }
    }
  }
}

TEST(Sampler, GivesTheSameBitsOnAnyNumberOfThreads) {
  for (const LatticeSize& size : std::vector<LatticeSize>{{12301}, {111, 113}, {23, 21, 27}, {73, 9, 26}}) {
    const Geometry geometry(size, Communicator::self());
    for (Recipe recipe : recipes()) {
      recipe.precision = Precision::mixed;
      recipe.step_size /= 4;
      recipe.length /= 4;
      recipe.max_depth = 2;
      const std::vector<double> alone = after_five_trajectories(geometry, recipe);
      for (const int threads : {2, 3}) {
        set_thread_count(threads);
        EXPECT_TRUE(after_five_trajectories(geometry, recipe) == alone) << threads << " threads\n"
                                                                        << to_toml(recipe);
      }
      set_thread_count(1);
    }
  }
}

// The second chain is rebuilt from its state and field every few trajectories, all through the warm-up.
TEST(Chain, ResumesBitForBitAtAnyPoint) {
  const Geometry geometry({9, 8}, Communicator::self());
  const std::vector<std::pair<ActionSettings, Request>> runs{{phi4(0.05, 0.1), {}},
                                                             {phi4(-1, 0.3, 2, 0.01), {.cluster_updates = 0}},
                                                             {hopping(0.3, 2), {.warmup = 60}},
                                                             {phi4(0.1, 1), {.nuts = true, .warmup = 40}}};
  for (const auto& [settings, request] : runs) {
    const Action action = make_action(settings, 2);
    Chain steady(geometry, action, request, 5);
    auto interrupted = std::make_unique<Chain>(geometry, action, request, 5);
    for (Index made = 0; steady.count(Phase::production) < 30; ++made) {
      if (made % 7 == 0) {
        auto fresh = std::make_unique<Chain>(geometry, action, request, 5);
        fresh->field().copy_from(interrupted->field());
        fresh->resume(interrupted->state());
        interrupted = std::move(fresh);
      }
      const Transition expected = steady.advance().transition;
      const Transition found = interrupted->advance().transition;
      ASSERT_EQ(found.energy_change, expected.energy_change) << action.formula << ", trajectory " << made;
      ASSERT_EQ(found.forces, expected.forces);
    }
    EXPECT_EQ(gathered(interrupted->field()), gathered(steady.field()));
    EXPECT_EQ(interrupted->state(), steady.state());
  }
}

TEST(Chain, RefusesToResumeUnderAnotherFormula) {
  const Geometry geometry({9, 8}, Communicator::self());
  const Action action = make_action(phi4(0.05, 0.1), 2);
  const Action edited = make_action(phi4(0.05, 0.1001), 2);
  Chain before(geometry, action, {}, 5);
  for (int made = 0; made < 10; ++made) before.advance();
  Chain after(geometry, edited, {}, 5);
  after.field().copy_from(before.field());
  EXPECT_THROW(after.resume(before.state()), InputError);
}

TEST(Sampler, ReversibilityTestLeavesTheChainUnchanged) {
  const Geometry geometry({7, 6}, Communicator::self());
  const Action action = make_action(phi4(-0.4, 0.6), 2);
  for (const Recipe& recipe : every_dynamics({.step_size = 0.2})) {
    const auto run = [&](bool tested) {
      Sampler sampler(geometry, action, 3);
      sampler.survey();
      sampler.configure(recipe);
      for (Trajectory id{Phase::production, 1}; id.number < 10; ++id.number) {
        if (tested) {
          EXPECT_LT(sampler.irreversibility(id), 1e-6);
        }
        sampler.iterate(id);
      }
      return gathered(sampler.sample().phi);
    };
    EXPECT_EQ(run(true), run(false));
  }
}

}  // namespace
}  // namespace leapfield
