#include <gtest/gtest.h>

#include <numbers>

#include "sampler/sampler.hpp"
#include "support/fixtures.hpp"
#include "support/instruction_sets.hpp"
#include "support/recipes.hpp"
#include "tuning/acceptance_model.hpp"

namespace leapfield {
namespace {

using namespace fixtures;

constexpr Trajectory kFirst{Phase::production, 1};

/// A point of phase space, and the dynamics that moves it.
struct System {
  System(const LatticeSize& size, const ActionSettings& settings, const Recipe& recipe)
      : geometry(size, Communicator::self()), action(action_on(size, settings)) {
    dynamics.configure(recipe);
  }

  void randomise() {
    sample.phi = noise(geometry, action.components, 1, 0.6);
    for (double& value : sample.phi.local(0)) value += 0.5;
    dynamics.metric().draw(velocity, 2, kFirst);
  }

  /// Returns ΔH.
  double move(double step, Index steps) {
    dynamics.survey(sample);
    const Energy initial{dynamics.metric().kinetic_energy(velocity), sample.local_action};
    dynamics.integrate({step, steps}, sample, sample, velocity);
    return dynamics.energy_change(initial, sample, velocity);
  }

  Geometry geometry;
  Action action;
  Dynamics dynamics{geometry, action};
  Sample sample{geometry, action.components};
  Field velocity{geometry, action.components};
};

Recipe plain(Integrator integrator) {
  return {.mass_matrix = MassMatrix::identity,
          .splitting = Splitting::none,
          .integrator = integrator,
          .precision = Precision::full};
}

// Two independent oscillators S = q²/2, of which one stays at rest.
ActionSettings oscillators() { return polynomial(0, {0.5}); }

TEST(Leapfrog, TakesTheTextbookStep) {
  for (const MassMatrix mass_matrix : {MassMatrix::identity, MassMatrix::fourier}) {
    Recipe recipe = plain(Integrator::leapfrog);
    recipe.mass_matrix = mass_matrix;
    System system({2}, oscillators(), recipe);
    system.velocity.data()[0] = 1;
    const double change = system.move(1, 1);
    EXPECT_DOUBLE_EQ(system.sample.phi.data()[0], 1);
    EXPECT_DOUBLE_EQ(system.velocity.data()[0], 0.5);
    EXPECT_DOUBLE_EQ(change, 0.125);
    EXPECT_NEAR(std::exp(-change), 0.88250, 5e-6);
  }
}

TEST(Leapfrog, ConservesItsShadowEnergy) {
  constexpr double kSigma = 0.8;
  constexpr double kStep = 1.3;
  System system({2}, polynomial(0, {0.5 / (kSigma * kSigma)}), plain(Integrator::leapfrog));
  system.sample.phi.data()[0] = 0.4;
  system.velocity.data()[0] = -0.9;
  const double change = system.move(kStep, 37);
  const double q = system.sample.phi.data()[0];
  EXPECT_NEAR(change, kStep * kStep * (q * q - 0.16) / (8 * std::pow(kSigma, 4)), 1e-12);
}

TEST(Integrators, AreStableUpToThePublishedLimits) {
  constexpr std::array kLimits{2.0, 2.55, 3.14, 3.46};
  for (std::size_t i = 0; i < kLimits.size(); ++i) {
    const Recipe recipe = plain(kIntegrators[i]);
    // The fastest mode of this field has ω² = 4d + mass2 = 9.
    const double limit = stability_limit(recipe, 1, 2, 1);
    EXPECT_NEAR(3 * limit, kLimits[i], 0.012) << name_of(recipe.integrator);
    for (const double fraction : {0.999, 1.001}) {
      System system({4, 4}, phi4(1, 0), recipe);
      system.randomise();
      EXPECT_EQ(system.move(fraction * limit, 200000) > 1e6, fraction > 1)
          << name_of(recipe.integrator) << " at " << fraction;
    }
  }
}

TEST(Integrators, HaveTheirOrder) {
  for (const Integrator integrator : kIntegrators) {
    for (const Recipe& recipe :
         every_dynamics({.fourier_mass2 = 0.8, .integrator = integrator, .precision = Precision::full})) {
      SCOPED_TRACE(to_toml(recipe));
      const auto error_with = [&](Index steps) {
        System system({5, 3}, phi4(-0.5, 0.7, 2, 0.1), recipe);
        system.randomise();
        double error = 0;  // over several stretches, since that of one may happen to vanish
        for (int stretch = 0; stretch < 4; ++stretch)
          error += std::abs(system.move(0.8 / static_cast<double>(steps), steps));
        return error;
      };
      // The leading error of omelyan4 is so small that the next one still shows.
      const double excess = std::log2(error_with(40) / error_with(80)) - scheme_of(integrator).order;
      EXPECT_GT(excess, -0.15);
      EXPECT_LT(excess, integrator == Integrator::omelyan4 ? 0.5 : 0.15);
    }
  }
}

TEST(Integrators, AreReversible) {
  for (const Integrator integrator : kIntegrators) {
    for (const Precision precision : {Precision::full, Precision::mixed}) {
      for (const Recipe& recipe :
           every_dynamics({.fourier_mass2 = 0.8, .integrator = integrator, .precision = precision})) {
        SCOPED_TRACE(to_toml(recipe));
        on_every_instruction_set([&] {
          System system({5, 3, 11}, phi4(-0.5, 0.7, 2, 0.1), recipe);
          system.randomise();
          const std::vector<double> start = gathered(system.sample.phi);
          const double forth = system.move(0.15, 7);
          EXPECT_GT(largest_difference(gathered(system.sample.phi), start), 0.5);
          for (int a = 0; a < 2; ++a)
            std::ranges::for_each(system.velocity.local(a), [](double& v) { v = -v; });
          const double back = system.move(0.15, 7);
          const double tolerance = precision == Precision::full ? 1e-12 : 1e-6;
          EXPECT_LT(largest_difference(gathered(system.sample.phi), start), tolerance);
          EXPECT_NEAR(forth, -back, 100 * tolerance);
        });
      }
    }
  }
}

TEST(HarmonicSplitting, IsExactForAFreeFieldAtAnyStep) {
  for (const Integrator integrator : kIntegrators) {
    for (const LatticeSize& size : std::vector<LatticeSize>{{101}, {9, 14}, {4, 5, 3, 6}}) {
      System system(size, phi4(0.04, 0, 2), {.fourier_mass2 = 0.04, .integrator = integrator});
      system.randomise();
      for (const double step : {0.1, 2.0, 17.0}) EXPECT_NEAR(system.move(step, 3), 0, 1e-10);
    }
  }
}

TEST(Metric, DrawsTheEnergyThatItMeasures) {
  for (const double kinetic : {0.0, 0.4}) {
    const Geometry geometry({7, 5, 3}, Communicator::self());
    Metric metric(geometry, 3);
    metric.set(kinetic, 0.03);
    Field velocity(geometry, 3);
    const CompensatedSum drawn = metric.draw(velocity, 1, kFirst);
    EXPECT_NEAR(metric.kinetic_energy(velocity) - drawn, 0, 1e-11);
    EXPECT_NEAR(drawn.value(), 315 / 2.0, 4 * std::sqrt(315 / 2.0));
  }
}

TEST(Hmc, RecordsAnOverflowAsARejection) {
  for (const Recipe& recipe : every_dynamics({.step_size = 30, .length = 3000})) {
    const Geometry geometry({6, 6}, Communicator::self());
    const Action action = make_action(phi4(1, 1), 2);
    Sampler sampler(geometry, action, 1);
    sampler.sample().phi = noise(geometry, 1, 1);
    sampler.survey();
    sampler.configure(recipe);
    const Transition transition = sampler.iterate(kFirst);
    EXPECT_EQ(transition.energy_change, std::numeric_limits<double>::infinity());
    EXPECT_TRUE(transition.divergent && !transition.accepted);
    EXPECT_EQ(gathered(sampler.sample().phi), gathered(noise(geometry, 1, 1)));

    Recipe sound = recipe;
    sound.length = sound.step_size = 0.01;
    sampler.configure(sound);
    EXPECT_LT(std::abs(sampler.iterate({Phase::production, 2}).energy_change), 0.01);
  }
}

TEST(Course, JittersTheLengthAndNeverExceedsTheStepSize) {
  const Recipe recipe{.step_size = 0.3, .length = 2, .jitter = 0.25};
  for (const double uniform : {1e-9, 0.3, 0.5, 1 - 1e-9}) {
    const Course course = course_of(recipe, uniform);
    const double length = 1.5 + uniform;
    EXPECT_NEAR(course.step * static_cast<double>(course.steps), length, 1e-8);
    EXPECT_LE(course.step, 0.3);
    EXPECT_LT(0.3 * static_cast<double>(course.steps - 1), length);
  }
  for (Index steps = 1; steps < 1000; ++steps)
    EXPECT_EQ(steps_for(0.001 * static_cast<double>(steps), 0.001), steps);
}

}  // namespace
}  // namespace leapfield
