#include "lattice/random.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <set>
#include <vector>

#include "support/instruction_sets.hpp"

namespace leapfield {
namespace {

using fixtures::on_every_instruction_set;

constexpr Trajectory kFirst{Phase::production, 1};
constexpr Index kFar = (Index{1} << 45) - 77;

// `block` is Random123's own Philox4x32-10.
TEST(RandomStream, VectorCodeGivesTheWordsOfRandom123) {
  const RandomStream stream(0x0123456789abcdef, {Phase::production, (Index{1} << 39) + 5},
                            Purpose::cluster_bond, 513, 4000);
  on_every_instruction_set([&] {
    for (const Index first : {Index{0}, Index{13}, (Index{1} << 34) - 100, kFar}) {
      std::vector<std::uint32_t> words(333);
      stream.words(first, words);
      for (Index i = first; i < first + std::ssize(words); ++i) {
        ASSERT_EQ(words[i - first], stream.block(i / 32 * 8 + i % 16 / 2)[i % 32 / 16 * 2 + i % 2]) << i;
      }
    }
  });
}

TEST(RandomStream, NormalsAreBoxMullerOfTheirBlocks) {
  const RandomStream stream(7, kFirst, Purpose::momentum);
  const auto uniform = [](std::uint64_t low, std::uint64_t high) {
    return (static_cast<double>((high << 32 | low) >> 12) + 0.5) * 0x1p-52;
  };
  on_every_instruction_set([&] {
    for (const Index first : {Index{0}, Index{5}, kFar}) {
      std::vector<double> normals(2100);
      stream.normals(first, normals);
      for (Index i = first; i < first + std::ssize(normals); ++i) {
        const auto bits = stream.block(i / 16 * 8 + i % 8);
        const double radius =
            std::sqrt(-2 * std::log(uniform(bits[0], bits[1]))) * ((bits[2] & 1) != 0 ? -1 : 1);
        const double angle = std::numbers::pi / 2 * (uniform(bits[2], bits[3]) - 0.5);
        const bool is_sine = (i % 16 >= 8) != ((bits[2] & 2) != 0);
        ASSERT_NEAR(normals[i - first], radius * (is_sine ? std::sin(angle) : std::cos(angle)), 1e-14) << i;
      }
    }
  });
}

TEST(RandomStream, NormalsHaveGaussianMomentsAndIndependentPairs) {
  std::vector<double> x(1 << 21);
  RandomStream(1, kFirst, Purpose::momentum).normals(0, x);
  const auto expect_mean = [&](const auto& term, double mean, double variance) {
    double sum = 0;
    for (std::size_t i = 0; i < x.size(); ++i) sum += term(x[i], x[i ^ 8]);
    const auto count = static_cast<double>(x.size());
    EXPECT_NEAR(sum / count, mean, 4 * std::sqrt(variance / count));
  };
  expect_mean([](double a, double) { return a; }, 0, 1);
  expect_mean([](double a, double) { return a * a; }, 1, 2);
  expect_mean([](double a, double) { return a * a * a * a; }, 3, 96);
  expect_mean([](double a, double b) { return a * b; }, 0, 2);
  expect_mean([](double a, double b) { return a * a * b * b; }, 1, 16);
}

TEST(RandomStream, EveryBitOfEveryFieldHasItsOwnNumbers) {
  std::set<std::array<std::uint32_t, 4>> seen;
  const auto is_new = [&](const RandomStream& stream, Index block = 0) {
    return seen.insert(stream.block(block)).second;
  };
  constexpr Trajectory kZero{Phase::warmup, 0};
  constexpr Purpose kNone{};
  EXPECT_TRUE(is_new({0, kZero, kNone}));
  EXPECT_TRUE(is_new({0, {Phase::production, 0}, kNone}));
  for (int bit = 0; bit < 64; ++bit) EXPECT_TRUE(is_new({RandomKey{1} << bit, kZero, kNone}));
  for (int bit = 0; bit < 48; ++bit) EXPECT_TRUE(is_new({0, kZero, kNone}, Index{1} << bit));
  for (int bit = 0; bit < 40; ++bit) EXPECT_TRUE(is_new({0, {Phase::warmup, Index{1} << bit}, kNone}));
  for (int bit = 0; bit < 7; ++bit) EXPECT_TRUE(is_new({0, kZero, static_cast<Purpose>(1 << bit)}));
  for (int bit = 0; bit < 16; ++bit)
    EXPECT_TRUE(is_new({0, kZero, kNone, 1 << bit}) && is_new({0, kZero, kNone, 0, 1 << bit}));
}

}  // namespace
}  // namespace leapfield
