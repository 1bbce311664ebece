#include <gtest/gtest.h>

#include <complex>
#include <functional>
#include <numbers>

#include "actions/formula/vectorise.hpp"
#include "derivatives.hpp"
#include "kernels/force.hpp"
#include "lattice/input_error.hpp"
#include "lattice/traversal.hpp"
#include "observables/summary.hpp"
#include "support/fixtures.hpp"
#include "support/instruction_sets.hpp"

namespace leapfield {
namespace {

using namespace fixtures;

/// One site of a whole field, in the terms that the manual writes actions in.
struct Site {
  double phi0 = 0;
  double phi2 = 0;
  double gradient2 = 0;
  double hopping = 0;  // Σ_μ φ(x)·φ(x+μ)
};

Site site_of(const LatticeSize& size, const std::vector<double>& whole, Index x) {
  const Index volume = volume_of(size);
  Site site{.phi0 = whole[x]};
  for (Index start = 0; start < std::ssize(whole); start += volume) {
    const double here = whole[start + x];
    site.phi2 += here * here;
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
      const double next = whole[start + beside(size, x, axis, 1)];
      site.gradient2 += (next - here) * (next - here);
      site.hopping += next * here;
    }
  }
  return site;
}

struct Case {
  ActionSettings settings;
  std::function<double(Site)> density;

  double action(const LatticeSize& size, const std::vector<double>& whole) const {
    double sum = 0;
    for (Index x = 0; x < volume_of(size); ++x)
      sum += density(site_of(size, whole, x)) - settings.source * whole[x];
    return sum;
  }
};

std::vector<Case> cases() {
  return {
      {phi4(-0.3, 0.7, 1, 0.2),
       [](Site s) { return s.gradient2 / 2 - 0.3 * s.phi2 / 2 + 0.7 * s.phi2 * s.phi2 / 4; }},
      {{"phi4", "lambda/24", {{"mass2", {0.2}}, {"lambda", {5}}}, 3, -0.4},
       [](Site s) { return s.gradient2 / 2 + 0.2 * s.phi2 / 2 + 5 * s.phi2 * s.phi2 / 24; }},
      {hopping(0.21, 1.3, 2),
       [](Site s) { return -2 * 0.21 * s.hopping + s.phi2 + 1.3 * (s.phi2 - 1) * (s.phi2 - 1) - 1.3; }},
      {hopping(0, 0.4), [](Site s) { return s.phi2 + 0.4 * (s.phi2 - 1) * (s.phi2 - 1) - 0.4; }},
      {polynomial(2, {0.5, -0.3, 0.1, 0}, 5),
       [](Site s) { return s.gradient2 + s.phi2 * (0.5 + s.phi2 * (-0.3 + 0.1 * s.phi2)); }},
      {sine_gordon(0.1, 0.8, 2.5, 0.3),
       [](Site s) { return s.gradient2 / 2 + 0.1 * s.phi2 / 2 + 0.8 * (1 - std::cos(2.5 * s.phi0)); }},
  };
}

// Rows shorter than a vector, of a few vectors, and longer than a chunk.
std::vector<LatticeSize> sizes() {
  return {{7},      {2051},     {2, 2},     {6, 17},      {3, 1030},
          {40, 43}, {3, 6, 32}, {2, 3, 37}, {3, 2, 5, 9}, {2, 3, 2, 35}};
}

template <class Check>
void for_each_field(const Check& check) {
  for (const LatticeSize& size : sizes()) {
    for (const ProcessGrid grid : grids_for(size)) {
      const Geometry geometry(size, Communicator::world(), grid);
      for (const Case& known : cases()) {
        const Action action = action_on(size, known.settings);
        SCOPED_TRACE(describe(size, grid) + ", " + action.formula);
        Field phi = noise(geometry, action.components, 3, 0.8);
        check(known, action, phi, gathered(phi));
      }
    }
  }
}

TEST(DistributedAction, SummaryMatchesTheFormulas) {
  for_each_field([](const Case& known, const Action& action, Field& phi, const std::vector<double>& whole) {
    const LatticeSize& size = phi.geometry().size();
    const Index volume = volume_of(size);
    std::vector<double> expected{known.action(size, whole), 0, 0, 0, 0};
    std::vector<std::complex<double>> lowest(action.components);
    for (Index x = 0; x < volume; ++x) {
      expected[1] += site_of(size, whole, x).phi2;
      expected[2] += site_of(size, whole, x).gradient2;
      expected[3] += whole[(action.components - 1) * volume + x];
      const Index slice = x / (volume / size[0]);
      for (int a = 0; a < action.components; ++a)
        lowest[a] += whole[a * volume + x] * std::polar(1.0, 2 * std::numbers::pi * slice / size[0]);
    }
    for (const std::complex<double> mode : lowest) expected[4] += std::norm(mode);
    for (double& value : expected) value /= static_cast<double>(volume);
    on_every_instruction_set([&] {
      const Summary found = Surveyor(phi.geometry(), action).summarise(phi);
      EXPECT_LT(largest_difference({found.action, found.phi2, found.gradient2, found.magnetization.back(),
                                    found.lowest_mode},
                                   expected),
                1e-11);
    });
  });
}

// Along a random direction, so that a wrong gradient at any one site shows.
TEST(DistributedAction, GradientMatchesFiniteDifferences) {
  for_each_field([](const Case& known, const Action& action, Field& phi, const std::vector<double>& whole) {
    const Geometry& geometry = phi.geometry();
    const std::vector<double> direction = gathered(noise(geometry, action.components, 4));
    const auto action_at = [&](double distance) {
      std::vector<double> moved = whole;
      for (std::size_t i = 0; i < moved.size(); ++i) moved[i] += distance * direction[i];
      return known.action(geometry.size(), moved);
    };
    const double expected = (action_at(1e-5) - action_at(-1e-5)) / 2e-5;
    on_every_instruction_set([&] {
      Field gradient(geometry, action.components);
      for_each_chunk_with_halo(
          phi, [&](const Chunk& chunk) { evaluate(gradient_of(action), chunk, phi, gradient.data()); });
      const std::vector<double> found = gathered(gradient);
      double slope = 0;
      for (std::size_t i = 0; i < found.size(); ++i) slope += found[i] * direction[i];
      EXPECT_NEAR(slope, expected, 1e-4);
    });
  });
}

TEST(Potential, DifferentiatesEveryElementaryFunctionTwice) {
  const auto formula = [](const auto& x) {
    using std::cos, std::exp, std::log, std::sin, std::sqrt;
    return exp(x / 3.0) * sin(x) - log(2.0 + x * x) / (3.0 - cos(x)) + sqrt(1.0 + x * x) +
           1.0 / (x * x + 1.0) - (x - 1.0);
  };
  expect_two_derivatives(formula);
}

TEST(Potential, StaysRightFarFromTheMinimum) {
  const Action action = make_action(sine_gordon(1e-40, 1, 2), 2);
  for (const double x : {1e3, 1e6, 1e12})
    EXPECT_NEAR(at_uniform_field(action, x).value, 1 - std::cos(2 * x), 1e-12);
  EXPECT_NEAR(uniform_minimum(make_action(sine_gordon(0.01, 0.3, 2.5), 2)), 0, 1e-7);
}

TEST(Potential, CurvatureIsAveragedOverTheComponents) {
  EXPECT_NEAR(at_uniform_field(make_action(phi4(0.5, 2, 4), 3), 1.5).curvature,
              0.5 + 2 * 2.25 * (1 + 2.0 / 4), 1e-12);
}

TEST(Action, FindsTheUniformFieldOfLeastAction) {
  EXPECT_EQ(uniform_minimum(make_action(phi4(0.5, 1), 2)), 0);
  EXPECT_NEAR(uniform_minimum(make_action(phi4(-3, 0.1), 2)), std::sqrt(30), 1e-9);
  EXPECT_NEAR(uniform_minimum(make_action(phi4(2, 0, 3, -0.5), 2)), -0.25, 1e-12);
  EXPECT_LT(uniform_minimum(make_action(phi4(-1, 1, 1, -0.01), 2)), -1);
  // The well at φ² = 4 + √(37/3) is deeper than the one at 0.
  EXPECT_NEAR(uniform_minimum(make_action(polynomial(1, {11, -12, 1}), 2)),
              std::sqrt(4 + std::sqrt(37.0 / 3)), 1e-9);
}

TEST(Action, RefusesWhatCannotBeSampledAndNamesTheKey) {
  ActionSettings two_components = sine_gordon(1, 1, 1);
  two_components.components = 2;
  const std::vector<std::pair<ActionSettings, std::string>> refused{
      {phi4(1, -0.1), "action.lambda"},
      {phi4(0, 0), "action.mass2"},
      {hopping(0.25, 0), "action.kappa"},
      {hopping(-0.1, 1), "action.kappa"},
      {polynomial(1, {1, -1, 0}), "action.coefficients"},
      {polynomial(1, {}), "action.coefficients"},
      {polynomial(-1, {1}), "action.kinetic"},
      {sine_gordon(0, 1, 1), "action.mass2"},
      {two_components, "action.components"},
      {{"phi4", "", {{"mass2", {1}}, {"lambda", {1}}}}, "action.convention"},
      {{"phi4", "hopping", {{"mass2", {1}}, {"lambda", {1}}}}, "action.mass2"},
      {{"phi4", "hopping", {{"lambda", {1}}}}, "action.kappa"},
      {{"phi3"}, "action.model"},
  };
  for (const auto& [settings, key] : refused) {
    try {
      make_action(settings, 2);
      ADD_FAILURE() << key << " was accepted";
    } catch (const InputError& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with(key)) << error.what();
    }
  }
}

}  // namespace
}  // namespace leapfield
