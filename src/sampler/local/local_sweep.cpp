#include "sampler/local/local_sweep.hpp"

#include <utility>

#include "lattice/traversal.hpp"
#include "sampler/local/packing.hpp"

namespace leapfield {

LocalSweep::LocalSweep(const Geometry& geometry, const Action& action)
    : geometry_(&geometry), action_(action), colouring_(geometry) {}

double LocalSweep::sweep(Field& phi, const SweepShape& shape, RandomKey key, Trajectory trajectory,
                         int round) {
  const std::span<const Chunk> chunks = geometry_->chunks();
  const Index volume = geometry_->block().volume;
  const Index values = volume * action_.components;
  const Index workers =
      std::clamp<Index>(values / kValuesPerThread, 1, std::min<Index>(thread_count(), std::ssize(chunks)));
  while (std::ssize(workers_) < workers) {
    workers_.push_back({SiteBatch(action_, geometry_->dimensions(), colouring_.most_in_chunk())});
  }

  // A site's noise has 256 values; a width that varies from sweep to sweep fills the gaps between them.
  const RandomStream choices(key, trajectory, Purpose::sweep_width, round);
  SweepShape varied = shape;
  varied.noise *= 0.75 + 0.5 * choices.uniform(0);
  // A site far from equilibrium may have its mirror image always refused, so some sweeps take plain steps.
  const bool steps = choices.uniform(1) < 1.0 / 16;
  const int noisy_components = steps || shape.radius == 0 ? action_.components : 1;
  const Trials trials(key, trajectory, Purpose::sweep_accept, round);

  const auto move = [&](SiteBatch& batch, Index chunk, int colour) {
    const std::span<const Range> numbers = colouring_.numbers(chunk, colour);
    for (int a = 0; a < noisy_components; ++a) {
      const RandomStream stream(key, trajectory, Purpose::sweep_proposal, round, a);
      std::uint8_t* noise = batch.noise.data() + a * batch.stride;
      for (const Range& run : numbers) {
        stream.bytes(run.begin, std::span(noise, run.size()));
        noise += run.size();
      }
    }
    gather(phi, chunks[chunk], colouring_.stripes(chunk, colour), batch);
    steps ? batch.propose_step(2 * varied.noise) : batch.propose(varied);
    const Index accepted = batch.decide(trials, numbers);
    scatter(batch, chunks[chunk], colouring_.stripes(chunk, colour), phi);
    return accepted;
  };
  for (int colour = 0; colour < colouring_.colours(); ++colour) {
    visit_with_halo(phi, [&](ChunkList visited) {
      parallel_for(workers, values * std::ssize(visited) / std::ssize(chunks), [&](Index number) {
        Worker& worker = workers_[number];
        const Range mine = share(std::ssize(visited), workers, number);
        for (const Chunk* chunk : visited.subspan(mine.begin, mine.size()))
          worker.accepted += move(worker.batch, chunk - chunks.data(), colour);
      });
    });
  }
  Index accepted = 0;
  for (Worker& worker : workers_) accepted += std::exchange(worker.accepted, 0);
  return static_cast<double>(accepted) / static_cast<double>(volume);
}

double LocalSweep::overall(double acceptance) const {
  const double accepted = std::round(acceptance * static_cast<double>(geometry_->block().volume));
  return geometry_->communicator().sum(accepted) / static_cast<double>(geometry_->volume());
}

}  // namespace leapfield
