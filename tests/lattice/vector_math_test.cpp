#include "lattice/vector_math.hpp"

#include <gtest/gtest.h>

#include <array>

#include "support/instruction_sets.hpp"

namespace leapfield {
namespace {

TEST(VectorMath, GivesALaneTheSameBitsWhateverItsNeighboursHold) {
  fixtures::on_every_instruction_set([] {
    for (const auto function : {Elementary::sin, Elementary::cos, Elementary::exp, Elementary::log}) {
      for (int i = 1; i < 200; ++i) {
        std::array<double, 8> tame{};
        tame.fill(0.37 * i);
        std::array<double, 8> wild = tame;
        wild[1] = -1e9;
        apply(function, tame.data(), tame.data(), tame.size());
        apply(function, wild.data(), wild.data(), wild.size());
        ASSERT_EQ(wild[0], tame[0]) << "at " << 0.37 * i;
      }
    }
  });
}

}  // namespace
}  // namespace leapfield
