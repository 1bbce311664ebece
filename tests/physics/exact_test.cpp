// Every way of sampling, against answers that are known exactly.
#include <Eigen/Core>
#include <complex>
#include <numbers>

#include "kernels/force.hpp"
#include "sampler/field_algebra.hpp"
#include "support/simulation.hpp"

namespace leapfield {
namespace {

using namespace fixtures;

struct Method {
  std::string name;
  Request request;

  friend std::ostream& operator<<(std::ostream& out, const Method& method) { return out << method.name; }
};

// Low acceptances make the Metropolis test do real work.
std::vector<Method> methods() {
  return {
      {"automatic", {}},
      {"fourier",
       {.fourier_mass2 = 0.9,
        .zero_mode = ZeroMode::harmonic,
        .target_acceptance = 0.7,
        .cluster_updates = 0}},
      {"free_zero_mode",
       {.fourier_mass2 = 0.9,
        .zero_mode = ZeroMode::free,
        .target_acceptance = 0.7,
        .cluster_updates = 0,
        .reflection = true}},
      {"unsplit",
       {.mass_matrix = MassMatrix::fourier,
        .splitting = Splitting::none,
        .integrator = Integrator::omelyan4,
        .precision = Precision::full,
        .cluster_updates = 0}},
      {"identity",
       {.mass_matrix = MassMatrix::identity,
        .integrator = Integrator::leapfrog,
        .target_acceptance = 0.7,
        .cluster_updates = 0}},
      {"force_gradient",
       {.fourier_mass2 = 0.9,
        .integrator = Integrator::force_gradient,
        .target_acceptance = 0.7,
        .cluster_updates = 0}},
      {"nuts", {.fourier_mass2 = 0.9, .nuts = true, .target_acceptance = 0.7, .cluster_updates = 0}},
      {"nuts_identity", {.mass_matrix = MassMatrix::identity, .nuts = true, .cluster_updates = 0}},
      {"clusters", {.cluster_updates = 1, .local_sweeps = 0}},
      {"sweeps_and_clusters", {.cluster_updates = 2, .local_sweeps = 1}},
  };
}

class Exact : public testing::TestWithParam<Method> {};
INSTANTIATE_TEST_SUITE_P(, Exact, testing::ValuesIn(methods()), testing::PrintToStringParamName());

TEST_P(Exact, FreePropagator) {
  const LatticeSize size{6, 5};
  Simulation free(size, polynomial(0.8, {0.15}, 2), GetParam().request);
  const std::vector<std::array<double, 2>> momenta{{0, 0}, {1, 0}, {0, 1}, {3, 2}};
  std::vector<std::complex<double>> waves;
  for (const auto& k : momenta) {
    for (int x = 0; x < 30; ++x)
      waves.push_back(
          std::polar(1.0, 2 * std::numbers::pi * (k[0] * std::floor(x / 5.0) / 6 + k[1] * (x % 5) / 5)));
  }
  const auto series = free.series(20000, [&](const Row&) {
    std::vector<double> powers;
    for (auto wave = waves.begin(); wave != waves.end(); wave += 30) {
      powers.push_back(
          std::norm(std::inner_product(wave, wave + 30, free.chain.field().data(1), std::complex<double>())) /
          30);
    }
    return powers;
  });
  for (std::size_t i = 0; i < momenta.size(); ++i) {
    const double k2 = 4 * std::pow(std::sin(std::numbers::pi * momenta[i][0] / 6), 2) +
                      4 * std::pow(std::sin(std::numbers::pi * momenta[i][1] / 5), 2);
    const double exact = 1 / (0.8 * k2 + 0.3);
    EXPECT_TRUE(has_mean(series[i], exact, 0.05 * exact)) << "momentum " << i;
  }
}

TEST_P(Exact, SchwingerDysonIdentityAndMeanBoltzmannFactor) {
  const std::vector<std::pair<LatticeSize, ActionSettings>> systems{
      {{5, 3, 4}, phi4(-0.6, 1.5, 3, 0.1)},
      {{3, 2, 3, 4}, hopping(0.13, 1.1)},
      {{7, 9}, sine_gordon(0.2, 0.7, 1.9, 0.05)},
      {{41}, polynomial(1.5, {0.4, -0.5, 0.2}, 2)}};
  for (const auto& [size, settings] : systems) {
    Simulation run(size, settings, GetParam().request);
    Field gradient(run.geometry, run.action.components);
    const auto series = run.series(9000, [&](const Row& row) {
      Field& phi = run.chain.field();
      for_each_chunk_with_halo(
          phi, [&](const Chunk& chunk) { evaluate(gradient_of(run.action), chunk, phi, gradient.data()); });
      return std::vector{dot(phi, gradient) / static_cast<double>(run.geometry.volume()),
                         std::exp(-row.transition.energy_change)};
    });
    EXPECT_TRUE(has_mean(series[0], run.action.components, 0.01 * run.action.components))
        << run.action.formula;
    // The last leaf of a no-U-turn tree is chosen by the path, so the identity does not hold for it.
    if (GetParam().request.nuts) continue;
    EXPECT_TRUE(has_mean(series[1], 1, 0.06)) << run.action.formula;
  }
}

/// A periodic chain of the λ/4 action, by its transfer matrix on a grid of field values.
struct Ring {
  Ring(int sites, double kinetic, double mass2, double lambda, double source) {
    const Eigen::ArrayXd x = Eigen::ArrayXd::LinSpaced(90, -4.5, 4.5);
    const Eigen::ArrayXd potential = mass2 / 2 * x.square() + lambda / 4 * x.square().square() - source * x;
    Eigen::MatrixXd transfer(x.size(), x.size());
    for (Index i = 0; i < x.size(); ++i)
      transfer.col(i) = (-kinetic / 2 * (x - x[i]).square() - (potential + potential[i]) / 2).exp();
    std::vector<Eigen::MatrixXd> powers{Eigen::MatrixXd::Identity(x.size(), x.size())};
    for (int t = 0; t < sites; ++t) powers.emplace_back(powers.back().lazyProduct(transfer));
    const Eigen::ArrayXd weight = powers.back().diagonal() / powers.back().trace();
    phi = (weight * x).sum();
    phi2 = (weight * x * x).sum();
    for (int t = 0; t < sites; ++t) {
      m2 += x.matrix().dot(powers[t].cwiseProduct(powers[sites - t]).lazyProduct(x.matrix())) /
            powers.back().trace() / sites;
    }
  }

  double phi = 0;
  double phi2 = 0;
  double m2 = 0;
};

TEST_P(Exact, DoubleWellMatchesItsTransferMatrix) {
  static const Ring exact(15, 1, -1.2, 1, 0.03);
  Simulation run({15}, phi4(-1.2, 1, 1, 0.03), GetParam().request);
  const auto series = run.series(40000, [](const Row& row) {
    return std::vector{row.summary.magnetization[0], row.summary.phi2, row.summary.m_squared()};
  });
  EXPECT_TRUE(has_mean(series[0], exact.phi, 0.02));
  EXPECT_TRUE(has_mean(series[1], exact.phi2, 0.004));
  EXPECT_TRUE(has_mean(series[2], exact.m2, 0.008));
}

// A 2 × 2 lattice is a ring of four sites with double bonds. Its vacua are a barrier of 36 apart.
TEST(BrokenPhase, VacuaHaveTheWeightsThatAWeakSourceGivesThem) {
  const Ring exact(4, 2, -6, 1, 0.06);
  for (const Request& request :
       {Request{}, Request{.cluster_updates = 1}, Request{.cluster_updates = 0, .reflection = true}}) {
    Simulation run({2, 2}, phi4(-6, 1, 1, 0.06), request);
    const auto series =
        run.series(20000, [](const Row& row) { return std::vector{row.summary.magnetization[0]}; });
    EXPECT_TRUE(has_mean(series[0], exact.phi, 0.06)) << to_toml(run.chain.recipe());
  }
}

// A warm-up sees few pairs of kinks here, or none, and HMC alone hardly ever makes one.
TEST(BrokenPhase, RareKinksAreSampledByDefault) {
  const Ring exact(24, 1, -4.5, 1, 0);
  Simulation run({24}, phi4(-4.5, 1), {});
  const auto series = run.series(
      100000, [](const Row& row) { return std::vector{row.summary.phi2 - row.summary.m_squared()}; });
  EXPECT_TRUE(has_mean(series[0], exact.phi2 - exact.m2, 0.002));
  EXPECT_GT(run.chain.recipe().cluster_updates, 0);
}

// The wells are a period apart and too deep for HMC to leave. They are so many, and the mass so small, that
// the zero mode is Gaussian on their scale.
TEST(SineGordon, VisitsEveryWellByDefault) {
  Simulation run({8, 8}, sine_gordon(1e-4, 1, 2, 2e-4), {});
  const auto series = run.series(30000, [](const Row& row) {
    return std::vector{row.summary.magnetization[0], row.summary.m_squared()};
  });
  EXPECT_TRUE(has_mean(series[0], 2, 0.3));
  EXPECT_TRUE(has_mean(series[1], 1 / (64 * 1e-4) + 4, 6));
}

TEST(GaussianFlow, AGivenNumberOfStepsIsNotTunedIntoResonance) {
  for (const Index steps : {2, 10}) {
    Simulation run({6, 6}, phi4(0.5, 0), {.steps = steps, .jitter = 0});
    EXPECT_TRUE(has_mean(run.series(2000, [](const Row& row) { return std::vector{row.summary.action}; })[0],
                         0.5, 0.005));
  }
}

TEST_P(Exact, DecoupledSitesMatchTheirIntegral) {
  for (const int components : {2, 5}) {
    double norm = 0;
    double phi2 = 0;
    double action = 0;
    for (int i = 0; i < 4000; ++i) {
      const double r = (i + 0.5) / 1000;
      const double density = r * r + 1.5 * (r * r - 1) * (r * r - 1) - 1.5;
      const double weight = std::pow(r, components - 1) * std::exp(-density);
      norm += weight;
      phi2 += weight * r * r;
      action += weight * density;
    }
    Simulation run({3, 7}, hopping(0, 1.5, components), GetParam().request);
    const auto series = run.series(8000, [](const Row& row) {
      return std::vector{row.summary.phi2, row.summary.action, 21 * row.summary.m_squared()};
    });
    EXPECT_TRUE(has_mean(series[0], phi2 / norm, 0.005));
    EXPECT_TRUE(has_mean(series[1], action / norm, 0.01));
    EXPECT_TRUE(has_mean(series[2], phi2 / norm, 0.04));
  }
}

/// The lag-one autocorrelation of a series whose mean and variance are known.
std::vector<double> lag_one_products(const std::vector<double>& series, double mean, double variance) {
  std::vector<double> products;
  for (std::size_t i = 1; i < series.size(); ++i)
    products.push_back((series[i] - mean) * (series[i - 1] - mean) / variance);
  return products;
}

Request exact_flow(double length, double jitter) {
  return {.fourier_mass2 = 0.25,
          .zero_mode = ZeroMode::harmonic,
          .step_size = 1,
          .length = length,
          .jitter = jitter,
          .cluster_updates = 0,
          .warmup = 50};
}

TEST(GaussianFlow, HasTheAutocorrelationsCosTAndItsSquare) {
  for (const double length : {0.6, 1.2, 2.4}) {
    Simulation run({4, 4}, phi4(0.25, 0), exact_flow(length, 0));
    // The zero mode, in units of its standard deviation.
    const auto series = run.series(100000, [](const Row& row) {
      return std::vector{2 * row.summary.magnetization[0], 4 * row.summary.m_squared()};
    });
    EXPECT_TRUE(has_mean(lag_one_products(series[0], 0, 1), std::cos(length), 0.015));
    EXPECT_TRUE(has_mean(lag_one_products(series[1], 1, 2), std::pow(std::cos(length), 2), 0.03));
  }
}

TEST(GaussianFlow, JitterCuresTheResonanceAtHalfATurn) {
  const auto actions_with = [](double jitter) {
    Simulation run({4, 4}, phi4(0.25, 0), exact_flow(std::numbers::pi, jitter), 1, true);
    return run.series(20000, [](const Row& row) { return std::vector{row.summary.action}; })[0];
  };
  const auto [least, most] = std::ranges::minmax(actions_with(0));
  EXPECT_LT(most - least, 1e-9);
  EXPECT_TRUE(has_mean(actions_with(0.3), 0.5, 0.005));
}

}  // namespace
}  // namespace leapfield
