// Cluster labels against a plain flood fill, and the colouring of the sweeps.
#include <map>
#include <random>

#include "sampler/cluster/border.hpp"
#include "sampler/local/colouring.hpp"
#include "updates/cases.hpp"

namespace leapfield {
namespace {

constexpr Index kGhost = -1;

/// Random bonds of a whole lattice, and the lowest site of each site's cluster.
struct Percolation {
  Percolation(const LatticeSize& size, double density, double ghost_density) {
    const Geometry whole(size, Communicator::self());
    const Index volume = whole.volume();
    std::mt19937 random(volume);
    const auto draw = [&](double probability) {
      std::vector<bool> set(volume);
      for (Index site = 0; site < volume; ++site) set[site] = random() * 0x1p-32 < probability;
      return set;
    };
    for (int axis = 0; axis < whole.dimensions(); ++axis) backward.push_back(draw(density));
    to_ghost = draw(ghost_density);
    label.assign(volume, volume);
    const auto flood = [&](Index from, Index with) {
      for (std::vector<Index> stack{from}; !stack.empty();) {
        const Index site = stack.back();
        stack.pop_back();
        if (label[site] != volume) continue;
        label[site] = with;
        for (int axis = 0; axis < whole.dimensions(); ++axis) {
          if (backward[axis][site]) stack.push_back(whole.neighbour(site, axis, -1));
          if (const Index next = whole.neighbour(site, axis, 1); backward[axis][next]) stack.push_back(next);
        }
      }
    };
    for (Index site = 0; site < volume; ++site) {
      if (to_ghost[site]) flood(site, kGhost);
    }
    for (Index site = 0; site < volume; ++site) flood(site, site);
  }

  std::vector<std::vector<bool>> backward;
  std::vector<bool> to_ghost;
  std::vector<Index> label;
};

std::uint8_t coin_of(Index label) { return label == kGhost ? 0 : (label * 2654435761 >> 13) & 1; }

/// Counts the local sites whose label, or whose coin, is not that of the flood fill.
Index mislabelled(const Geometry& geometry, const Percolation& expected) {
  const Block& block = geometry.block();
  Bonds bonds(block, true);
  std::vector<std::uint8_t> memory(Forest::kGhostNodes + block.volume);
  std::uint8_t* coins = memory.data() + Forest::kGhostNodes;
  for (Index site = 0; site < block.volume; ++site) {
    const Index global = block.global_site(site);
    for (int axis = 0; axis < block.dimensions; ++axis) {
      if (expected.backward[axis][global]) insert(bonds.backward[axis], site);
    }
    if (expected.to_ghost[global]) insert(bonds.to_ghost, site);
    coins[site] = coin_of(global);
  }
  Forest forest(block, block.volume);
  forest.grow(bonds);
  Border border(geometry);
  border.join(bonds, forest, coins);
  for (Index number = forest.slabs() - 1; number >= 0; --number) {
    forest.spread(forest.slab(number), forest.slab(number), coins);
  }
  std::map<Node, Index> joined;
  for (const Piece& piece : border.pieces()) joined[piece.root] = piece.label >> 1;
  Index wrong = 0;
  for (Index site = 0; site < block.volume; ++site) {
    const Node root = forest.root(static_cast<Node>(site));
    const Index own = root < 0 ? kGhost : block.global_site(root);
    const Index label = joined.contains(root) ? joined[root] : own;
    wrong += label != expected.label[block.global_site(site)] || coins[site] != coin_of(label) ? 1 : 0;
  }
  return wrong;
}

void expect_flood_fill(const LatticeSize& size, std::initializer_list<double> densities) {
  for (const double density : densities) {
    for (const double ghost_density : {0.0, 0.02}) {
      const Percolation expected(size, density, ghost_density);
      for (const ProcessGrid grid : grids_for(size)) {
        EXPECT_EQ(mislabelled(Geometry(size, Communicator::world(), grid), expected), 0)
            << testing::PrintToString(size) << " on " << testing::PrintToString(grid) << " at " << density
            << ", " << ghost_density;
      }
    }
  }
}

/// From isolated sites, through each dimension's percolation threshold, to one cluster.
TEST(DistributedLabels, EqualAFloodFill) {
  for (const LatticeSize& size : awkward_sizes()) expect_flood_fill(size, {0, 0.17, 0.26, 0.5, 0.9, 1});
}

/// One cluster winds along a strip, and crosses between ranks hundreds of times.
TEST(DistributedLabels, TakeFewExchangesHoweverOftenAClusterCrosses) {
  const int ranks = Communicator::world().size();
  const Geometry geometry({6, 2000}, Communicator::world(), {ranks, 1});
  const Block& block = geometry.block();
  Bonds bonds(block, false);
  for (Index site = 0; site < block.volume; ++site) {
    const Index row = block.global_site(site) / 2000;
    const Index column = site % 2000;
    if (row > 0) insert(bonds.backward[0], site);
    if (column > 0 && row == (column % 2 == 0 ? 0 : 5)) insert(bonds.backward[1], site);
  }
  Forest forest(block, block.volume);
  forest.grow(bonds);
  Border border(geometry);
  border.join(bonds, forest, std::vector<std::uint8_t>(block.volume).data());
  EXPECT_TRUE(std::ranges::all_of(border.pieces(), [](const Piece& piece) { return piece.label == 0; }));
  EXPECT_LE(border.exchanges(), 4 * ranks);
}

TEST(Labels, EqualAFloodFillOnEveryInstructionSet) {
  on_every_instruction_set([] {
    for (const LatticeSize& size : awkward_sizes()) expect_flood_fill(size, {0.26, 0.5, 0.9});
  });
}

TEST(Labels, EqualAFloodFillOnAnyThreads) {
  for (const int count : {2, 3, 5}) {
    const Threads threads(count);
    expect_flood_fill({41003}, {0.9999});
    expect_flood_fill({203, 205}, {0.5});
    expect_flood_fill({2, 131, 160}, {0.33});  // A slab is thinner than a slice.
    expect_flood_fill({15, 14, 13, 16}, {0.17});
  }
}

/// Every site's colour and number.
std::vector<std::pair<int, Index>> colours_and_numbers(const Geometry& geometry) {
  const Colouring colouring(geometry);
  std::vector<std::pair<int, Index>> all(geometry.block().volume, {-1, -1});
  for (Index chunk = 0; chunk < std::ssize(geometry.chunks()); ++chunk) {
    for (int colour = 0; colour < colouring.colours(); ++colour) {
      std::vector<Index> sites;
      const Stripes* stripes = colouring.stripes(chunk, colour);
      for (const Patch& patch : geometry.chunks()[chunk].patches) {
        for (Index row = 0; row < patch.rows; ++row) {
          const Stripe stripe = row + 1 == patch.rows ? stripes->last_row : stripes->by_parity[row % 2];
          for (Index i = 0; i < stripe.count; ++i)
            sites.push_back(patch.offset + row * patch.length + stripe.first + 2 * i);
        }
        ++stripes;
      }
      std::size_t next = 0;
      for (const Range& run : colouring.numbers(chunk, colour)) {
        for (Index number = run.begin; number < run.end; ++number)
          all.at(sites.at(next++)) = {colour, number};
      }
    }
  }
  return all;
}

TEST(Colouring, SeparatesNeighboursAndUsesEachNumberOnce) {
  for (const LatticeSize& size : awkward_sizes()) {
    SCOPED_TRACE(testing::PrintToString(size));
    const Geometry geometry(size, Communicator::self());
    const auto all = colours_and_numbers(geometry);
    std::vector<int> uses(geometry.volume());
    for (Index site = 0; site < geometry.volume(); ++site) {
      ++uses.at(all[site].second);
      for (int axis = 0; axis < geometry.dimensions(); ++axis) {
        ASSERT_NE(all[site].first, all[geometry.neighbour(site, axis, 1)].first);
      }
    }
    EXPECT_EQ(std::ranges::count(uses, 1), geometry.volume());
  }
}

}  // namespace
}  // namespace leapfield
