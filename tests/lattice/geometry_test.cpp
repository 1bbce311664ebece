#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "lattice/compensated_sum.hpp"
#include "lattice/fourier/spectrum.hpp"
#include "lattice/halo.hpp"
#include "lattice/input_error.hpp"
#include "lattice/process_grid.hpp"
#include "support/fixtures.hpp"

namespace leapfield {
namespace {

using namespace fixtures;

TEST(Block, BlocksOfAnyGridTileTheLattice) {
  EXPECT_TRUE(rc::check([] {
    LatticeSize size(*rc::gen::inRange(1, 5));
    for (Index& extent : size) extent = *rc::gen::inRange(2, 8);
    const ProcessGrid grid{*rc::gen::inRange<int>(1, size[0] + 1),
                           size.size() > 1 ? *rc::gen::inRange<int>(1, size[1] + 1) : 1};
    std::vector<int> holders(volume_of(size));
    for (int rank = 0; rank < grid[0] * grid[1]; ++rank) {
      const Block block(size, grid, rank);
      block.for_each_run({0, block.volume}, [&](Range run, Index first) {
        for (Index i = 0; i < run.size(); ++i) ++holders.at(first + i);
      });
    }
    RC_ASSERT(std::ranges::count(holders, 1) == volume_of(size));
  }));
}

TEST(Block, NumbersSitesBeyond32Bits) {
  const LatticeSize size{1000, 1001, 1002, 1003};
  const Block last(size, {7, 3}, 20);
  EXPECT_GT(last.volume, Index{1} << 32);
  EXPECT_EQ(last.global_site(last.volume - 1), Index{1000} * 1001 * 1002 * 1003 - 1);
  EXPECT_EQ(last.global_site(0), (Index{858} * 1001 + 668) * 1002 * 1003);
  EXPECT_EQ(last.coordinates(last.volume - 1), (Coordinates{141, 332, 1001, 1002}));
}

TEST(ProcessGrid, CutsAxis1OnlyWhenSlabsGrowThin) {
  EXPECT_EQ(choose_grid({64, 64, 64}, 4), (ProcessGrid{4, 1}));
  EXPECT_EQ(choose_grid({2, 64, 64}, 7), (ProcessGrid{1, 7}));
  const ProcessGrid large = choose_grid({128, 128, 128, 128}, 4096);
  EXPECT_EQ(large[0] * large[1], 4096);
  EXPECT_LE(large[0], 128);
}

TEST(Spectrum, HoldsEveryModeOnceAndAtMostASliceMoreThanTheBlock) {
  EXPECT_TRUE(rc::check([] {
    const LatticeSize size{*rc::gen::inRange(2, 40), *rc::gen::inRange(2, 40)};
    const ProcessGrid grid{*rc::gen::inRange<int>(1, size[0] + 1), *rc::gen::inRange<int>(1, size[1] + 1)};
    Index modes = 0;
    for (int rank = 0; rank < grid[0] * grid[1]; ++rank) {
      const Block block(size, grid, rank);
      const Spectrum spectrum(block);
      RC_ASSERT(spectrum.values() < block.volume + block.extent[0] + size[1]);
      RC_ASSERT(spectrum.slices.size() == slices_around_ring(block).at(rank));
      modes += spectrum.values();
    }
    RC_ASSERT(modes == volume_of(size));
  }));
}

TEST(ProcessGrid, RefusesRanksThatDoNotFit) {
  EXPECT_THROW(choose_grid({4}, 5), InputError);
  EXPECT_THROW(choose_grid({4, 4, 100}, 17), InputError);
  EXPECT_THROW(choose_grid({4, 4}, 7), InputError);
}

TEST(DistributedHalo, HoldsEveryNeighbour) {
  for (const LatticeSize& size : std::vector<LatticeSize>{{13}, {2, 7}, {7, 6}, {5, 3, 2}, {3, 7, 2, 5}}) {
    for (const ProcessGrid grid : grids_for(size)) {
      SCOPED_TRACE(describe(size, grid));
      const Geometry geometry(size, Communicator::world(), grid);
      Field field = noise(geometry, 2, 1);
      const std::vector<double> whole = gathered(field);
      exchange_halo(field);
      Index wrong = 0;
      for (Index x = 0; x < geometry.block().volume; ++x) {
        for (int link = 0; link < 2 * geometry.dimensions(); ++link) {
          const int direction = link % 2 == 0 ? -1 : 1;
          const Index there = beside(size, geometry.block().global_site(x), link / 2, direction);
          wrong +=
              field.data(1)[geometry.neighbour(x, link / 2, direction)] == whole[geometry.volume() + there]
                  ? 0
                  : 1;
        }
      }
      EXPECT_EQ(wrong, 0);
    }
  }
}

// The chunks of 10¹⁰ sites, with energies of about 1000 each and a known change.
TEST(CompensatedSum, KeepsASmallDifferenceOfHugeSums) {
  CompensatedSum before;
  CompensatedSum after;
  double plain_before = 0;
  double plain_after = 0;
  constexpr Index kChunks = 10'000'000;
  for (Index i = 0; i < kChunks; ++i) {
    const double term = 1000 + static_cast<double>(i % 997) * 0x1p-30;
    before += term;
    after += term + 0x1p-26;
    plain_before += term;
    plain_after += term + 0x1p-26;
  }
  EXPECT_NEAR(after - before, kChunks * 0x1p-26, 1e-12);
  EXPECT_GT(std::abs(plain_after - plain_before - kChunks * 0x1p-26), 1e-3);
}

}  // namespace
}  // namespace leapfield
