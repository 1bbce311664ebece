// Chains of sweeps and cluster updates against exact answers.
#include <numbers>
#include <optional>

#include "actions/formula/vectorise.hpp"
#include "sampler/cluster/swendsen_wang.hpp"
#include "sampler/local/local_sweep.hpp"
#include "statistics/estimate.hpp"
#include "updates/cases.hpp"

namespace leapfield {
namespace {

/// m_0, m² and Σφ²/V.
using Moments = std::array<double, 3>;

/// Component `a` of site `i` is `phi[a * stride + i]`.
Moments moments_of(Sites phi) {
  Moments moments{};
  for (int a = phi.components - 1; a >= 0; --a) {
    moments[0] = 0;
    for (const double value : std::span(phi.data + a * phi.stride, phi.count)) {
      moments[0] += value / phi.count;
      moments[2] += value * value / phi.count;
    }
    moments[1] += moments[0] * moments[0];
  }
  return moments;
}

struct Theory {
  LatticeSize size;
  double kappa;
  double lambda;
  int components;
  double source;
  double cubic = 0;  ///< adds this times φ³

  Action action() const {
    const auto dimensions = static_cast<int>(size.size());
    Action action = hopping(dimensions, kappa, lambda, components, source);
    if (cubic == 0) return action;
    action.potential =
        vectorise<Argument::field>([c2 = 1 - 2 * lambda - 2 * kappa * dimensions, c3 = cubic, c4 = lambda](
                                       const auto& phi) { return phi * phi * (c2 + phi * (c3 + c4 * phi)); });
    return action;
  }

  /// The trapezoid rule over every variable, which converges faster than any power of the spacing.
  Moments by_quadrature(int points, double largest) const {
    const Geometry geometry(size, Communicator::self());
    const Index volume = geometry.volume();
    std::vector<std::pair<Index, Index>> links;
    for (Index at = 0; at < volume * components; ++at) {
      for (int axis = 0; axis < geometry.dimensions(); ++axis) {
        links.emplace_back(at, at - at % volume + geometry.neighbour(at % volume, axis, 1));
      }
    }
    const double spacing = 2 * largest / (points - 1);
    std::vector<double> phi(volume * components, -largest);
    Moments sums{};
    double total = 0;
    for (Index carry = 0; carry < std::ssize(phi);) {
      double action = 0;
      for (const auto& [from, to] : links) action -= 2 * kappa * phi[from] * phi[to];
      for (Index site = 0; site < volume; ++site) {
        double phi2 = 0;
        for (int a = 0; a < components; ++a) phi2 += phi[a * volume + site] * phi[a * volume + site];
        action += phi2 + lambda * (phi2 - 1) * (phi2 - 1) + (cubic * phi2 - source) * phi[site];
      }
      if (action < kNegligible) {
        const double weight = std::exp(-action);
        const Moments moments = moments_of({phi.data(), volume, components, volume});
        for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += weight * moments[i];
        total += weight;
      }
      for (carry = 0; carry < std::ssize(phi) && (phi[carry] += spacing) > largest + spacing / 2; ++carry) {
        phi[carry] = -largest;
      }
    }
    for (double& sum : sums) sum /= total;
    return sums;
  }

  static constexpr double kNegligible = 22;
};

/// Without a shape, fits one.
void expect_chain_gives(const Moments& exact, const Theory& theory, std::optional<SweepShape> shape,
                        bool with_clusters, Index rounds) {
  SCOPED_TRACE(testing::Message() << "radius " << (shape ? shape->radius : -1) << ", clusters "
                                  << with_clusters);
  const Geometry geometry(theory.size, Communicator::self());
  const Action action = theory.action();
  Field phi = noisy_field(geometry, theory.components);
  LocalSweep sweeps(geometry, action);
  std::optional<SwendsenWang> clusters;
  if (with_clusters) clusters.emplace(geometry, action);
  const auto advance = [&](const SweepShape& with, Trajectory trajectory) {
    sweeps.sweep(phi, with, 3, trajectory, 0);
    if (clusters) clusters->update(phi, 3, trajectory, 0);
  };
  for (Index number = 1; number <= 200; ++number) advance({.noise = 1}, {Phase::warmup, number});
  if (!shape) shape = fit_sweep_shape(action, phi);
  std::array<std::vector<double>, 3> series;
  for (Index number = 1; number <= rounds; ++number) {
    advance(*shape, {Phase::production, number});
    const Moments moments = moments_of(phi.sites({0, geometry.volume()}));
    for (std::size_t i = 0; i < series.size(); ++i) series[i].push_back(moments[i]);
  }
  for (std::size_t i = 0; i < series.size(); ++i) {
    const Estimate estimate = estimate_mean(series[i]);
    EXPECT_NEAR(estimate.value, exact[i], 4 * estimate.error) << "moment " << i;
    EXPECT_LT(estimate.error, 0.012) << "moment " << i;
  }
}

void expect_every_chain_exact(const Theory& theory, int points, double largest) {
  constexpr Index kRounds = 100'000;
  const Moments exact = theory.by_quadrature(points, largest);
  expect_chain_gives(exact, theory, SweepShape{.offset = 0.1, .slope = 0.3, .saturation = 0.1, .noise = 0.8},
                     false, kRounds);
  if (theory.cubic != 0) return expect_chain_gives(exact, theory, {}, false, kRounds);
  expect_chain_gives(exact, theory, SweepShape{.radius = 0.8, .slope = 0.1, .noise = 0.5}, true, kRounds);
  expect_chain_gives(exact, theory, {}, true, kRounds);
}

TEST(ExactUpdates, OddRingWithASource) { expect_every_chain_exact({{5}, 0.4, 1, 1, 0.15}, 17, 2.2); }
TEST(ExactUpdates, DoubleBondsAndAnOddExtent) {
  expect_every_chain_exact({{3, 2}, 0.2, 0.5, 1, -0.1}, 12, 2.3);
}
TEST(ExactUpdates, TwoComponentsOnAnOddRing) { expect_every_chain_exact({{3}, 0.4, 0.5, 2, 0.3}, 12, 2.2); }
TEST(ExactUpdates, ThreeComponentsWithASource) {
  expect_every_chain_exact({{2}, 0.4, 0.5, 3, -0.5}, 12, 2.2);
}
TEST(ExactUpdates, DecoupledSites) { expect_every_chain_exact({{2}, 0, 1, 2, 0.6}, 21, 2.2); }
TEST(ExactUpdates, AnUnevenPotential) { expect_every_chain_exact({{3}, 0.2, 1, 1, 0.1, 0.4}, 31, 2.6); }

/// Sweeps alone never leave one vacuum here.
TEST(ExactUpdates, AWeakSourceWeighsTheTwoVacua) {
  const Theory theory{{2, 2}, 1.5, 5, 1, 0.08};
  const Moments exact = theory.by_quadrature(41, 2);
  ASSERT_GT(exact[0], 0.4);
  expect_chain_gives(exact, theory, {}, true, 100'000);
}

TEST(ExactUpdates, FreeFields) {
  for (const Theory& theory : {Theory{{5, 4, 19}, 0.15, 0, 1, 0.02}, Theory{{4, 2, 4, 6}, 0.11, 0, 4, 0.03},
                               Theory{{4, 32}, 0.2, 0, 1, 0.02}}) {
    const Geometry geometry(theory.size, Communicator::self());
    const auto volume = static_cast<double>(geometry.volume());
    const double mass2 = 2 - 4 * theory.kappa * geometry.dimensions();
    const double mean = theory.source / mass2;
    Moments exact{mean, mean * mean + theory.components / (mass2 * volume), mean * mean};
    for (Index mode = 0; mode < geometry.volume(); ++mode) {
      double inverse = 2;
      for (int axis = 0; axis < geometry.dimensions(); ++axis) {
        inverse -=
            4 * theory.kappa *
            std::cos(2 * std::numbers::pi * geometry.block().coordinates(mode)[axis] / theory.size[axis]);
      }
      exact[2] += theory.components / (inverse * volume);
    }
    expect_chain_gives(exact, theory, {}, true, 40'000);
  }
}

}  // namespace
}  // namespace leapfield
