// The vector code's bonds against their definition in double precision.
#include <cstring>

#include "sampler/cluster/embedding.hpp"
#include "sampler/cluster/swendsen_wang.hpp"
#include "sampler/local/trials.hpp"
#include "updates/cases.hpp"

namespace leapfield {
namespace {

constexpr RandomKey kKey = 11;
constexpr Trajectory kTrajectory{Phase::production, 3};
constexpr int kRound = 2;

TEST(RandomPieces, HalvesAndBytesAreTheBitsOfTheWords) {
  const RandomStream stream(kKey, kTrajectory, Purpose::cluster_flip);
  std::vector<std::uint32_t> words(3000);
  stream.words(0, words);
  std::vector<std::uint16_t> halves(5001);
  stream.halves(77, halves);
  std::vector<std::uint8_t> bytes(9003);
  stream.bytes(131, bytes);
  const auto* expected = reinterpret_cast<const std::uint8_t*>(words.data());
  EXPECT_EQ(std::memcmp(halves.data(), expected + 2 * 77, 2 * halves.size()), 0);
  EXPECT_EQ(std::memcmp(bytes.data(), expected + 131, bytes.size()), 0);
}

TEST(Trials, ResolveProbabilitiesBelowTheirLeadingBits) {
  const Trials trials(kKey, kTrajectory, Purpose::sweep_accept, 0);
  constexpr int kTrials = 40000;
  int passed = 0;
  for (int number = 0; number < kTrials; ++number)
    passed += trials.passes(number, 0, 18 * std::log(2)) ? 1 : 0;
  EXPECT_NEAR(passed, kTrials / 4.0, 4 * std::sqrt(kTrials * 3 / 16.0));
  EXPECT_FALSE(trials.passes(0, 0, std::nan("")));
  EXPECT_TRUE(trials.passes(0, 0xffff, 0));
}

/// With 300000 bonds, a dozen are too close for single precision to call.
void expect_bonds_as_defined(const Action& action, double unit) {
  const Geometry geometry({41, 37, 50}, Communicator::self());
  Field phi = noisy_field(geometry, action.components);
  for (int a = 0; a < action.components; ++a) {
    for (double& value : phi.local(a)) value *= unit;
  }
  const Embedding embedding(action, kKey, kTrajectory, kRound);
  const auto spin = [&](Index site) {
    double sum = 0;
    for (int a = 0; a < action.components; ++a) sum += embedding.direction()[a] * phi.data(a)[site];
    return sum;
  };
  Bonds expected(geometry.block(), true);
  const auto define = [&](SiteBits& set, const Trials& trials, const auto& cost) {
    std::vector<std::uint16_t> leading(geometry.volume());
    trials.leading_bits(0, leading);
    for (Index site = 0; site < geometry.volume(); ++site) {
      if (!trials.passes(site, leading[site], cost(site))) insert(set, site);
    }
  };
  for (int axis = 0; axis < 3; ++axis) {
    define(expected.backward[axis], Trials(kKey, kTrajectory, Purpose::cluster_bond, kRound, axis),
           [&](Index site) {
             return 2 * action.kinetic * spin(site) * spin(geometry.neighbour(site, axis, -1));
           });
  }
  define(expected.to_ghost, Trials(kKey, kTrajectory, Purpose::cluster_ghost, kRound),
         [&](Index site) { return 2 * action.source * embedding.direction()[0] * spin(site); });

  const auto same = [](const SiteBits& a, const SiteBits& b) {
    return std::equal(a.data(), a.data() + a.size(), b.data());
  };
  on_every_instruction_set([&] {
    Bonds bonds(geometry.block(), true);
    std::vector<float> scratch(geometry.volume() + kWordSites);
    embedding.draw_bonds(phi, scratch.data(), bonds);
    for (int axis = 0; axis < 3; ++axis)
      EXPECT_TRUE(same(bonds.backward[axis], expected.backward[axis])) << axis;
    EXPECT_TRUE(same(bonds.to_ghost, expected.to_ghost));
  });
}

TEST(Bonds, FollowTheirDefinition) {
  expect_bonds_as_defined(hopping(3, 0.3, 1, 1, 0.2), 1);
  expect_bonds_as_defined(hopping(3, 0.6, 1, 3, -0.7), 1);
  expect_bonds_as_defined(hopping(3, 0, 1, 1, 0.2), 1);
  expect_bonds_as_defined(hopping(3, 50, 1, 1, 1e-3), 1);
}

TEST(Bonds, DoNotDependOnTheUnitOfTheField) {
  expect_bonds_as_defined(hopping(3, 0.3e-100, 1, 1, 0.2e-50), 1e50);
}

TEST(SwendsenWang, KeepsTheLengthOfEverySite) {
  const Geometry geometry({9, 14}, Communicator::self());
  const Field before = noisy_field(geometry, 10);
  Field phi = noisy_field(geometry, 10);
  SwendsenWang(geometry, hopping(2, 0.3, 1, 10)).update(phi, kKey, kTrajectory, 0);
  Index moved = 0;
  for (Index site = 0; site < geometry.volume(); ++site) {
    double change = 0;
    for (int a = 0; a < 10; ++a) change += std::pow(phi.data(a)[site], 2) - std::pow(before.data(a)[site], 2);
    EXPECT_NEAR(change, 0, 1e-13);
    moved += phi.data()[site] != before.data()[site] ? 1 : 0;
  }
  EXPECT_GT(moved, 0);
  EXPECT_LT(moved, geometry.volume());
}

}  // namespace
}  // namespace leapfield
