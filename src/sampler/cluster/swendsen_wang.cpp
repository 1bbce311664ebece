#include "sampler/cluster/swendsen_wang.hpp"

#include <fmt/format.h>

#include "lattice/input_error.hpp"
#include "lattice/threads.hpp"
#include "sampler/cluster/embedding.hpp"

namespace leapfield {
namespace {

const Block& checked_block(const Geometry& geometry, const Action& action) {
  if (!action.potential->is_even()) throw std::invalid_argument("Cluster updates need an even potential.");
  const Index largest = Block(geometry.size(), geometry.block().grid, 0).volume;
  if (largest > Forest::kMaxSites) {
    throw InputError(fmt::format(
        "lattice.size: a rank has {} sites, and cluster updates can label {}. Use more ranks, or set "
        "cluster.updates = 0.",
        largest, Forest::kMaxSites));
  }
  return geometry.block();
}

}  // namespace

SwendsenWang::SwendsenWang(const Geometry& geometry, const Action& action)
    : action_(action),
      block_(checked_block(geometry, action)),
      bonds_(block_, action.source != 0),
      forest_(block_, geometry.sites_with_halo()),
      border_(geometry),
      coins_(Forest::kGhostNodes + block_.volume) {}

void SwendsenWang::update(Field& phi, RandomKey key, Trajectory trajectory, int round) {
  const Embedding embedding(action_, key, trajectory, round);
  embedding.draw_bonds(phi, forest_.scratch(), bonds_);
  forest_.grow(bonds_);

  // Every site tosses a coin, and a cluster goes by that of its lowest site.
  std::uint8_t* coins = coins_.data() + Forest::kGhostNodes;
  const RandomStream tosses(key, trajectory, Purpose::cluster_flip, round);
  parallel_for(forest_.slabs(), block_.volume, [&](Index number) {
    block_.for_each_run(forest_.slab(number), [&](Range run, Index first) {
      tosses.bytes(first, std::span(coins + run.begin, run.size()));
    });
  });
  border_.join(bonds_, forest_, coins);

  parallel_for(forest_.slabs(), block_.volume, [&](Index number) {
    constexpr Index kSitesInCache = 4096;
    const Range slab = forest_.slab(number);
    for (Index begin = slab.begin; begin < slab.end; begin += kSitesInCache) {
      const Range sites{begin, std::min(begin + kSitesInCache, slab.end)};
      forest_.spread(slab, sites, coins);
      embedding.reflect(phi, sites, coins);
    }
  });
}

}  // namespace leapfield
