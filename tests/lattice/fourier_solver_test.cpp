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

template <class Real>
std::vector<double> solved(const Geometry& geometry, double mass2) {
  Field field = noise(geometry, 1, 1);
  AlignedArray<Real> values(geometry.block().volume);
  std::ranges::copy(field.local(0), values.data());
  FourierSolver solver(geometry);
  solver.set_operator(kKinetic, mass2);
  solver.solve(values.data());
  std::copy_n(values.data(), values.size(), field.data());
  return gathered(field);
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

TEST(DistributedFourierSolver, InvertsMOnLatticesWithPaddingAndSeveralGroups) {
  for (const LatticeSize& size :
       std::vector<LatticeSize>{{5001}, {75, 67}, {11, 301}, {9, 17, 19}, {12, 32, 32}, {7, 9, 10, 13}}) {
    for (const ProcessGrid grid : grids_for(size)) {
      SCOPED_TRACE(describe(size, grid));
      const Geometry geometry(size, Communicator::world(), grid);
      const std::vector<double> f = gathered(noise(geometry, 1, 1));
      EXPECT_LT(largest_difference(times_m(size, 0.01, solved<double>(geometry, 0.01)), f), 1e-12);
      EXPECT_LT(largest_difference(times_m(size, 0.01, solved<float>(geometry, 0.01)), f), 1e-4);
    }
  }
}

// Every radix, first and later; primes alone and together; lines that fill no whole vector; FFTW beside them.
TEST(DistributedFourierSolver, InvertsMOnExtentsWithoutACodelet) {
  std::vector<LatticeSize> sizes{{5, 24, 27},    {4, 18, 3},      {3, 5, 22},
                                 {3, 17, 4, 21}, {2, 18, 19, 20}, {2, 32, 16, 32}};
  for (const Index extent : {17, 25, 36, 49, 96, 128, 143, 210, 256, 401, 409}) sizes.push_back({19, extent});
  for (const LatticeSize& size : sizes) {
    for (const ProcessGrid grid : grids_for(size)) {
      SCOPED_TRACE(describe(size, grid));
      const Geometry geometry(size, Communicator::world(), grid);
      const std::vector<double> f = gathered(noise(geometry, 1, 1));
      on_every_instruction_set([&] {
        EXPECT_LT(largest_difference(times_m(size, 0.01, solved<double>(geometry, 0.01)), f), 1e-12);
        EXPECT_LT(largest_difference(times_m(size, 0.01, solved<float>(geometry, 0.01)), f), 1e-4);
      });
    }
  }
}

// Colouring is a linear map C of white noise, so v has covariance CCᵀ, and the momentum Mv has M CCᵀ M.
TEST(DistributedFourierSolver, GivesMomentaTheCovarianceM) {
  for (const LatticeSize& size :
       std::vector<LatticeSize>{{11}, {7, 5}, {3, 22}, {6, 2, 3}, {2, 4, 11}, {3, 3, 2, 3}}) {
    for (const ProcessGrid grid : grids_for(size)) {
      SCOPED_TRACE(describe(size, grid));
      const Geometry geometry(size, Communicator::world(), grid);
      FourierSolver solver(geometry);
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
