#include <gtest/gtest.h>

#include <Eigen/Cholesky>

#include "lattice/fourier/solver.hpp"
#include "support/fixtures.hpp"
#include "support/instruction_sets.hpp"

namespace leapfield {
namespace {

using namespace fixtures;

constexpr double kKinetic = 0.7;

std::vector<double> times_m(const LatticeSize& size, double mass2, const std::vector<double>& y) {
  std::vector<double> f(y.size());
  for (Index x = 0; x < std::ssize(y); ++x) {
    f[x] = mass2 * y[x];
    for (std::size_t axis = 0; axis < size.size(); ++axis) {
      f[x] += kKinetic * (2 * y[x] - y[beside(size, x, axis, 1)] - y[beside(size, x, axis, -1)]);
    }
  }
  return f;
}

Eigen::MatrixXd dense_m(const LatticeSize& size, double mass2) {
  const Index volume = volume_of(size);
  Eigen::MatrixXd m(volume, volume);
  for (Index x = 0; x < volume; ++x) {
    std::vector<double> unit(volume);
    unit[x] = 1;
    std::ranges::copy(times_m(size, mass2, unit), m.col(x).data());
  }
  return m;
}

/// The second of two components, solved `times` times over with each solve begun as the last one ends.
template <class Real>
std::vector<double> solved(const Geometry& geometry, double mass2, int times = 1) {
  Field field = noise(geometry, 1, 1);
  AlignedArray<Real> values(2 * field.stride());
  Real* second = values.data() + field.stride();
  FourierSolver solver(geometry, 2);
  solver.set_operator(kKinetic, mass2);
  const auto fill = [&](Range sites) {
    std::fill_n(values.data() + sites.begin, sites.size(), std::numeric_limits<Real>::quiet_NaN());
    std::copy_n(field.data() + sites.begin, sites.size(), second + sites.begin);
  };
  solver.pass(values.data(), fill, Then::solve);
  while (--times > 0) solver.pass(values.data(), {}, Then::solve);
  solver.pass(
      values.data(),
      [&](Range sites) { std::copy_n(second + sites.begin, sites.size(), field.data() + sites.begin); },
      Then::stop);
  return gathered(field);
}

void expect_inverse(const std::vector<LatticeSize>& sizes, double mass2) {
  for (const LatticeSize& size : sizes) {
    for (const ProcessGrid grid : grids_for(size)) {
      SCOPED_TRACE(describe(size, grid));
      const Geometry geometry(size, Communicator::world(), grid);
      const std::vector<double> f = gathered(noise(geometry, 1, 1));
      on_every_instruction_set([&] {
        EXPECT_LT(largest_difference(times_m(size, mass2, solved<double>(geometry, mass2)), f), 1e-12);
        EXPECT_LT(largest_difference(times_m(size, mass2, solved<float>(geometry, mass2)), f), 1e-4);
      });
    }
  }
}

TEST(DistributedFourierSolver, AgreesWithADenseSolve) {
  for (const LatticeSize& size : std::vector<LatticeSize>{
           {2}, {7}, {30}, {2, 2}, {7, 5}, {6, 13}, {5, 3, 7}, {6, 2, 4}, {3, 5, 2, 3}}) {
    for (const double mass2 : {0.003, 40.0}) {
      for (const ProcessGrid grid : grids_for(size)) {
        SCOPED_TRACE(describe(size, grid));
        const Geometry geometry(size, Communicator::world(), grid);
        std::vector<double> expected = gathered(noise(geometry, 1, 1));
        Eigen::Map<Eigen::VectorXd> in_place(expected.data(), std::ssize(expected));
        in_place = dense_m(size, mass2).llt().solve(in_place.eval());
        const double scale = in_place.cwiseAbs().maxCoeff();
        on_every_instruction_set([&] {
          EXPECT_LT(largest_difference(solved<double>(geometry, mass2), expected), 1e-11 * scale);
          EXPECT_LT(largest_difference(solved<float>(geometry, mass2), expected), 2e-5 * scale);
        });
      }
    }
  }
}

// Segments of unequal length, several groups and parts, panels, and modes that leave the ring's later rounds.
TEST(DistributedFourierSolver, InvertsMOnLatticesOfManyPieces) {
  for (const double mass2 : {0.01, 3.0})
    expect_inverse({{20001}, {150, 67}, {61, 301}, {51, 17, 19}, {7, 9, 10, 13}}, mass2);
}

// Every radix, first and later; large primes; lines that fill no whole vector; and what is left to FFTW.
TEST(FourierSolver, InvertsMOnEveryKindOfExtent) {
  std::vector<LatticeSize> sizes{{2, 18, 19, 20}, {2, 289, 3}, {2, 256, 256}, {2, 32, 32, 32}};
  for (Index extent = 2; extent <= 70; ++extent) sizes.insert(sizes.end(), {{17, extent}, {2, extent, 19}});
  for (const Index extent : {80, 96, 112, 121, 128, 143, 169, 210, 509, 521, 1000})
    sizes.push_back({19, extent});
  expect_inverse(sizes, 0.01);
}

TEST(DistributedFourierSolver, BeginsASolveInThePassThatEndsTheLast) {
  const LatticeSize size{50, 13, 22};
  for (const ProcessGrid grid : grids_for(size)) {
    const Geometry geometry(size, Communicator::world(), grid);
    const std::vector<double> twice = solved<double>(geometry, 0.3, 2);
    EXPECT_LT(
        largest_difference(times_m(size, 0.3, times_m(size, 0.3, twice)), gathered(noise(geometry, 1, 1))),
        1e-12)
        << describe(size, grid);
  }
}

// In one dimension v = √(r/z) u, so (1 − rT) takes it back to the noise, also across segments and ranks.
TEST(DistributedFourierSolver, ColoursALongChain) {
  constexpr double kMass2 = 1e-6;
  const Geometry geometry({20001}, Communicator::world());
  Field field = noise(geometry, 1, 1);
  const std::vector<double> white = gathered(field);
  FourierSolver solver(geometry, 1);
  solver.set_operator(kKinetic, kMass2);
  solver.colour(field.data());
  const std::vector<double> v = gathered(field);
  const double r = std::exp(-2 * std::asinh(std::sqrt(kMass2 / kKinetic) / 2));
  std::vector<double> whitened(v.size());
  for (std::size_t t = 0; t < v.size(); ++t)
    whitened[t] = (v[t] - r * v[(t + v.size() - 1) % v.size()]) / std::sqrt(r / kKinetic);
  EXPECT_LT(largest_difference(whitened, white), 1e-11);
}

// Colouring is a linear map C of white noise, so v has covariance CCᵀ, and the momentum Mv has M CCᵀ M.
TEST(DistributedFourierSolver, GivesMomentaTheCovarianceM) {
  for (const LatticeSize& size :
       std::vector<LatticeSize>{{11}, {7, 5}, {3, 22}, {6, 2, 3}, {2, 4, 11}, {3, 3, 2, 3}}) {
    for (const ProcessGrid grid : grids_for(size)) {
      SCOPED_TRACE(describe(size, grid));
      const Geometry geometry(size, Communicator::world(), grid);
      FourierSolver solver(geometry, 1);
      solver.set_operator(kKinetic, 0.05);
      Eigen::MatrixXd momenta(geometry.volume(), geometry.volume());
      Field field(geometry, 1);
      for (Index source = 0; source < geometry.volume(); ++source) {
        for (Index x = 0; x < geometry.block().volume; ++x)
          field.data()[x] = geometry.block().global_site(x) == source ? 1 : 0;
        solver.colour(field.data());
        std::ranges::copy(times_m(size, 0.05, gathered(field)), momenta.col(source).data());
      }
      EXPECT_LT((momenta.lazyProduct(momenta.transpose()) - dense_m(size, 0.05)).norm(), 1e-11);
    }
  }
}

}  // namespace
}  // namespace leapfield
