#include <rapidcheck.h>

#include "lattice/input_error.hpp"
#include "support/simulation.hpp"
#include "tuning/acceptance_model.hpp"

namespace leapfield {
namespace {

using namespace fixtures;

struct Point {
  LatticeSize size;
  ActionSettings settings;
};

/// Symmetric, critical and deeply broken, from weak coupling to nearly a spin model.
std::vector<Point> points() {
  return {
      {{200}, phi4(0.1, 0.05)},          {{64}, hopping(0.5, 20)},       {{300}, phi4(-2, 1, 4)},
      {{32, 32}, phi4(0.3, 0.5)},        {{32, 32}, phi4(-0.1, 0.05)},   {{24, 20}, phi4(-3, 0.1)},
      {{16, 16}, hopping(0.24, 20)},     {{20, 20}, phi4(-0.2, 0.1, 4)}, {{10, 10, 10}, phi4(-0.34, 0.5)},
      {{8, 8, 8}, hopping(0.1923, 0.9)}, {{8, 9, 7}, phi4(-2, 0.3, 4)},  {{6, 6, 6}, hopping(0.47, 20, 4)},
      {{6, 6, 6, 6}, phi4(-0.44, 1)},    {{5, 5, 5, 5}, phi4(-4, 1)},    {{4, 4, 4, 4}, hopping(0.05, 20)},
      {{4, 4, 4, 8}, phi4(0.2, 0.3, 4)}};
}

double mean_acceptance(Simulation& run, Index trajectories) {
  return mean_of(
      run.series(trajectories, [](const Row& row) { return std::vector{row.transition.acceptance}; })[0]);
}

TEST(Warmup, MeetsTheTargetAcceptanceFromAColdStart) {
  for (const Point& point : points()) {
    for (const Request& request : {Request{}, Request{.target_acceptance = 0.7, .cluster_updates = 0},
                                   Request{.target_acceptance = 0.9}}) {
      Simulation run(point.size, point.settings, request);
      const Recipe& recipe = run.chain.recipe();
      SCOPED_TRACE(describe(point.size, {1, 1}) + ", " + run.action.formula + "\n" + to_toml(recipe));
      const double excess = mean_acceptance(run, 4000) - run.chain.target_acceptance();
      EXPECT_GT(excess, -0.05);
      const bool at_cap = recipe.step_size >= recipe.length * (1 + recipe.jitter) * 0.999;
      EXPECT_TRUE(excess < 0.05 || at_cap) << excess;
    }
  }
}

TEST(Warmup, MeetsTheTargetWithNutsOrAGivenNumberOfSteps) {
  for (const Request& request :
       {Request{.nuts = true, .target_acceptance = 0.8},
        Request{.integrator = Integrator::leapfrog, .steps = 6, .target_acceptance = 0.8}}) {
    Simulation run({12, 12, 12}, hopping(0.17, 0.9), request);
    EXPECT_NEAR(mean_acceptance(run, 600), 0.8, 0.05) << to_toml(run.chain.recipe());
  }
}

// ⟨S⟩/V of a free field is 1/2. The step is the user's, at which a strict test never leaves a cold start.
TEST(Warmup, LeavesAColdStartThatProductionCouldNot) {
  Request request{.mass_matrix = MassMatrix::identity,
                  .integrator = Integrator::leapfrog,
                  .step_size = 0.04,
                  .length = 0.8,
                  .cluster_updates = 0,
                  .warmup = 0};
  const auto measure = [](const Row& row) {
    return std::vector{row.summary.action, row.transition.acceptance};
  };
  Simulation stuck({256, 256}, phi4(4, 0), request);
  EXPECT_EQ(std::ranges::max(stuck.series(50, measure)[0]), 0);
  const std::vector<std::string> warnings = stuck.chain.take_warnings();
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_TRUE(warnings[0].starts_with("the chain has stopped moving")) << warnings[0];

  request.warmup.reset();
  Simulation warmed({256, 256}, phi4(4, 0), request);
  EXPECT_EQ(warmed.chain.recipe().step_size, 0.04);
  EXPECT_TRUE(has_mean(warmed.series(150, measure)[0], 0.5, 0.001));
  EXPECT_TRUE(warmed.chain.take_warnings().empty());
}

TEST(Warmup, LeavesNoDomainWallsAfterAHotStart) {
  for (RandomKey seed = 1; seed <= 8; ++seed) {
    Simulation run({96, 40}, phi4(-3, 0.1), {}, seed, true);
    EXPECT_NEAR(run.chain.advance().summary.m_squared(), 29.5, 0.5) << seed;
  }
}

TEST(Warmup, SaysSoIfTheFieldIsStillDrifting) {
  Simulation run({8, 8}, phi4(0.01, 0),
                 {.mass_matrix = MassMatrix::identity, .step_size = 1e-4, .steps = 1, .cluster_updates = 0});
  const std::vector<std::string> warnings = run.chain.take_warnings();
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_NE(warnings[0].find("had stopped drifting"), std::string::npos) << warnings[0];
}

TEST(Warmup, SaysSoIfAGivenCountIsTooShortAndOnlyThen) {
  for (RandomKey seed = 1; seed <= 10; ++seed) {
    // These trajectories take some thousands to bring the action from 0 to 1/2.
    Simulation slow({16, 16}, phi4(1, 0),
                    {.mass_matrix = MassMatrix::identity,
                     .step_size = 0.01,
                     .steps = 1,
                     .cluster_updates = 0,
                     .warmup = 200},
                    seed);
    EXPECT_EQ(slow.chain.take_warnings().size(), 1U) << seed;
  }
  for (const Point& point : points()) {
    Simulation enough(point.size, point.settings, {.warmup = 500});
    EXPECT_TRUE(enough.chain.take_warnings().empty()) << enough.action.formula;
  }
}

template <class T>
std::optional<T> maybe(std::initializer_list<T> values) {
  const auto pick = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, 2 * values.size()));
  return pick < values.size() ? std::optional(values.begin()[pick]) : std::nullopt;
}

Request any_request() {
  return {.mass_matrix = maybe({MassMatrix::fourier, MassMatrix::identity}),
          .fourier_mass2 = maybe({0.3}),
          .splitting = maybe({Splitting::harmonic, Splitting::none}),
          .zero_mode = maybe({ZeroMode::harmonic, ZeroMode::free}),
          .integrator = maybe({Integrator::leapfrog, Integrator::force_gradient}),
          .step_size = maybe({0.2}),
          .steps = maybe<Index>({4}),
          .length = maybe({0.8}),
          .cluster_updates = maybe({0, 2}),
          .local_sweeps = maybe({0, 3}),
          .reflection = maybe({false, true}),
          .warmup = maybe<Index>({0, 1, 2, 7, 33, 200})};
}

TEST(Warmup, KeepsWhatTheUserGivesAndAdaptsNothingAfterwards) {
  EXPECT_TRUE(rc::check([] {
    const Request request = any_request();
    const ActionSettings settings = maybe({phi4(-1, 0.2), hopping(0.3, 3)}).value_or(phi4(0.1, 0.1));
    try {
      check_request(request, make_action(settings, 2));
    } catch (const InputError&) {
      RC_DISCARD("contradictory");
    }
    Simulation run({6, 5}, settings, request);
    const Recipe recipe = run.chain.recipe();
    const auto keeps = [](const auto& asked, const auto& value) { return !asked || *asked == value; };
    RC_ASSERT(keeps(request.mass_matrix, recipe.mass_matrix) && keeps(request.splitting, recipe.splitting));
    RC_ASSERT(!request.fourier_mass2 ||
              (recipe.mass_matrix == MassMatrix::fourier && recipe.fourier_mass2 == 0.3));
    RC_ASSERT(keeps(request.zero_mode, recipe.zero_mode) && keeps(request.integrator, recipe.integrator));
    RC_ASSERT(keeps(request.step_size, recipe.step_size) && keeps(request.length, recipe.length));
    RC_ASSERT(keeps(request.steps, std::llround(recipe.length / recipe.step_size)));
    RC_ASSERT(keeps(request.cluster_updates, recipe.cluster_updates) &&
              keeps(request.local_sweeps, recipe.local_sweeps));
    RC_ASSERT(keeps(request.reflection, recipe.reflection) &&
              keeps(request.warmup, run.chain.count(Phase::warmup)));
    RC_ASSERT(recipe.local_sweeps == 0 || recipe.cluster_updates > 0);
    mean_acceptance(run, 20);
    RC_ASSERT(run.chain.recipe() == recipe);
  }));
}

TEST(Health, TestsReversibilityNowAndThenAndReportsADivergenceOnce) {
  Simulation run({8, 8}, phi4(0.1, 1), {});
  const auto tested =
      run.series(2001, [](const Row& row) { return std::vector{row.reversibility.value_or(-1)}; })[0];
  EXPECT_EQ(std::ranges::count(tested, -1.0), 1998);
  EXPECT_LT(std::ranges::max(tested), 1e-6);

  Simulation unstable({8, 8}, phi4(0.1, 1),
                      {.mass_matrix = MassMatrix::identity, .step_size = 2, .steps = 10, .warmup = 0});
  EXPECT_EQ(mean_of(unstable.series(
                10, [](const Row& row) { return std::vector{row.transition.divergent ? 1.0 : 0.0}; })[0]),
            1);
  EXPECT_EQ(unstable.chain.take_warnings().size(), 1U);
}

TEST(Request, RefusesScalesThatRoundingWouldSpoil) {
  const Action usual = make_action(phi4(0.1, 1), 2);
  EXPECT_THROW(check_request({.step_size = 1e-9}, usual), InputError);
  EXPECT_THROW(check_request({.length = 1e300}, usual), InputError);
  EXPECT_THROW(check_request({}, make_action(polynomial(1e30, {1e28}), 2)), InputError);
  EXPECT_THROW(check_request({}, make_action(polynomial(1e-40, {1e-42}), 2)), InputError);
  const Action far_from_zero = make_action(phi4(-1, 1e-12), 2);
  EXPECT_THROW(check_request({}, far_from_zero), InputError);
  EXPECT_NO_THROW(check_request({.precision = Precision::full}, far_from_zero));
  EXPECT_NO_THROW(check_request({.step_size = 1e-4}, make_action(hopping(0.2, 1e6), 2)));
}

TEST(AcceptanceModel, KnowsTheCheapestAcceptancesOfTheory) {
  EXPECT_NEAR(acceptance_for(energy_change_for(0.651)), 0.651, 1e-6);
  // A sample costs 1/(ε × acceptance), and ⟨ΔH⟩ = ε^(2n).
  for (const auto& [order, cheapest] : {std::pair(2, 0.651), std::pair(4, 0.80)}) {
    const ErrorLaw law{1, 2.0 * order};
    double best = 0.1;
    for (int i = 100; i < 2000; ++i) {
      const double step = i / 1000.0;
      if (step * acceptance_for(law(step)) > best * acceptance_for(law(best))) best = step;
    }
    EXPECT_NEAR(acceptance_for(law(best)), cheapest, 0.005);
  }
}

}  // namespace
}  // namespace leapfield
