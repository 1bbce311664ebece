#include "sampler/local/sweep_shape.hpp"

#include <numeric>
#include <vector>

#include "lattice/halo.hpp"
#include "lattice/vector_math.hpp"
#include "sampler/local/site_batch.hpp"

namespace leapfield {
namespace {

/// The fit draws the same numbers in every chain: they choose among shapes, all of which are exact.
RandomStream fixed_stream(Purpose purpose, int round) { return {0, {Phase::warmup, 0}, purpose, round}; }

/// The mean square changes that a shape gives φ² and b·φ, in any common unit.
struct Jumps {
  double square;
  double overlap;

  /// A sweep must move both, unless there is no pull.
  double merit() const { return overlap > 0 ? square * overlap : square; }
};

/// Sites of the field with their pulls, the same on every rank, on which to try shapes.
class Sample {
 public:
  Sample(const Action& action, Field& phi)
      : batch_(action, phi.geometry().dimensions(), size_for(action)), weights_(batch_.stride) {
    batch_.count = size_for(action);
    collect(phi);
    shake();
    fixed_stream(Purpose::sweep_proposal, 0).bytes(0, std::span(batch_.noise.data(), batch_.noise.size()));
    values_.assign(batch_.present.data(), batch_.present.data() + batch_.present.size());
    square_ = dots(batch_.present.data(), batch_.present.data());
    overlap_ = dots(batch_.present.data(), batch_.pull.data());
  }

  Jumps jumps(const SweepShape& shape) {
    std::ranges::copy(values_, batch_.present.data());
    batch_.propose(shape);
    for (Index i = 0; i < batch_.count; ++i) {
      const double cost = batch_.total_cost(i);
      weights_[i] = cost < kHopeless ? -std::max(cost, 0.0) : -kHopeless;
    }
    apply(Elementary::exp, weights_.data(), weights_.data(), batch_.count);
    const std::vector<double> square = dots(batch_.proposed.data(), batch_.proposed.data());
    const std::vector<double> overlap = dots(batch_.proposed.data(), batch_.pull.data());
    double square_jump = 0;
    double overlap_jump = 0;
    for (Index i = 0; i < batch_.count; ++i) {
      if (!(batch_.total_cost(i) < kHopeless)) continue;
      square_jump += weights_[i] * (square[i] - square_[i]) * (square[i] - square_[i]);
      overlap_jump += weights_[i] * (overlap[i] - overlap_[i]) * (overlap[i] - overlap_[i]);
    }
    return {square_jump, overlap_jump};
  }

  /// The width of a random step that half the sites accept.
  double step() const { return step_; }
  double mean_square() const { return mean(square_); }
  double mean_overlap() const { return mean(overlap_); }
  double mean_pull2() const { return mean(dots(batch_.pull.data(), batch_.pull.data())); }

 private:
  static constexpr double kHopeless = 30;

  static Index size_for(const Action& action) { return round_up(divide_up(2048, action.components), 128); }
  static double mean(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  }

  std::vector<double> dots(const double* u, const double* v) const {
    std::vector<double> sums(batch_.count);
    for (Index at = 0; at < batch_.present.size(); at += batch_.stride) {
      for (Index i = 0; i < batch_.count; ++i) sums[i] += u[at + i] * v[at + i];
    }
    return sums;
  }

  void collect(Field& phi) {
    const Geometry& geometry = phi.geometry();
    const Block& block = geometry.block();
    exchange_halo(phi);
    const RandomStream places = fixed_stream(Purpose::sweep_width, 0);
    for (Index i = 0; i < batch_.count; ++i) {
      auto rest = static_cast<Index>(places.uniform(i) * static_cast<double>(geometry.volume()));
      Index site = 0;
      bool here = true;
      for (int axis = block.dimensions - 1; axis >= 0; rest /= block.size[axis--]) {
        const Index coordinate = rest % block.size[axis] - block.origin[axis];
        here = here && coordinate >= 0 && coordinate < block.extent[axis];
        site += coordinate * block.stride[axis];
      }
      for (int a = 0; a < batch_.components && here; ++a) {
        const double* field = phi.data(a);
        double sum = 0;
        for (int axis = 0; axis < block.dimensions; ++axis) {
          sum += field[geometry.neighbour(site, axis, -1)] + field[geometry.neighbour(site, axis, 1)];
        }
        batch_.present[a * batch_.stride + i] = field[site];
        batch_.pull[a * batch_.stride + i] = batch_.kinetic * sum + (a == 0 ? batch_.source : 0);
      }
    }
    // All ranks but one add zero, so the sums are exact.
    geometry.communicator().sum(std::span(batch_.present.data(), batch_.present.size()));
    geometry.communicator().sum(std::span(batch_.pull.data(), batch_.pull.size()));
  }

  /// Random-walk Metropolis at fixed pulls. It separates the copies of a small lattice's sites, and finds the
  /// scale of the fluctuations.
  void shake() {
    constexpr int kSteps = 40;
    const double size = std::sqrt(mean(dots(batch_.present.data(), batch_.present.data())));
    step_ = size > 0 ? size : 1;
    std::vector<std::uint32_t> luck(batch_.count);

    for (int round = 1; round <= kSteps; ++round) {
      fixed_stream(Purpose::sweep_proposal, round)
          .bytes(0, std::span(batch_.noise.data(), batch_.noise.size()));
      fixed_stream(Purpose::sweep_accept, round).words(0, luck);
      batch_.propose_step(step_);
      double accepted = 0;
      for (Index i = 0; i < batch_.count; ++i) {
        if (!(luck[i] * 0x1p-32 < std::exp(-batch_.total_cost(i)))) continue;
        ++accepted;
        for (Index at = i; at < batch_.present.size(); at += batch_.stride)
          batch_.present[at] = batch_.proposed[at];
      }
      step_ *= std::exp(3 * (accepted / static_cast<double>(batch_.count) - 0.5));
    }
  }

  SiteBatch batch_;
  AlignedArray<double> weights_;
  std::vector<double> values_;
  std::vector<double> square_;
  std::vector<double> overlap_;
  double step_ = 1;
};

struct Candidate {
  SweepShape shape;
  Jumps jumps;
};

/// A compass search from `shape`. Each of `steps` is a direction in which to look, both ways.
Candidate climb(Sample& sample, const SweepShape& shape, std::span<const SweepShape> steps) {
  constexpr int kScales = 5;
  constexpr int kPassesAtOneScale = 6;
  Candidate best{shape, sample.jumps(shape)};
  const auto improves = [&](const SweepShape& step, double by) {
    const SweepShape& from = best.shape;
    const SweepShape to{from.radius + by * step.radius, from.offset + by * step.offset,
                        from.slope + by * step.slope, std::max(0.0, from.saturation + by * step.saturation),
                        from.noise};
    const Jumps jumps = sample.jumps(to);
    if (!(jumps.merit() > best.jumps.merit())) return false;
    best = {to, jumps};
    return true;
  };
  for (int scale = 0; scale < kScales; ++scale) {
    const double by = std::ldexp(1.0, -scale);
    bool moved = true;
    for (int pass = 0; pass < kPassesAtOneScale && moved; ++pass) {
      moved = false;
      for (const SweepShape& step : steps) moved = improves(step, by) || improves(step, -by) || moved;
    }
  }
  return best;
}

}  // namespace

SweepShape fit_sweep_shape(const Action& action, Field& phi) {
  // Mirroring hardly changes the action, so the noise must; too much of it undoes the overrelaxation.
  const double noise_in_steps = action.components == 1 ? 0.3 : 0.5;
  Sample sample(action, phi);
  const double step = sample.step();
  const double noise = noise_in_steps * step;
  const double pull2 = sample.mean_pull2();
  const double per_pull2 = pull2 > 0 ? 1 / pull2 : 0;
  const double slope = sample.mean_overlap() * per_pull2;
  const double slope_step = 0.2 * step * std::sqrt(per_pull2);

  std::vector<SweepShape> steps{{.slope = slope_step}, {.slope = 0.2 * slope, .saturation = 0.2 * per_pull2}};
  if (!action.potential->is_even()) steps.push_back({.offset = 0.2 * step});
  const Candidate point = climb(sample, {.slope = slope, .noise = noise}, steps);

  const double radius = std::sqrt(sample.mean_square());
  steps = {{.radius = 0.2 * step},
           {.radius = -slope_step * sample.mean_overlap() / radius, .slope = slope_step}};
  const Candidate shell = climb(sample, {.radius = radius, .noise = noise}, steps);
  // Mirroring in a point also relaxes long waves, and wins until a thin shell has nearly stopped it.
  constexpr double kShellAdvantage = 5;
  return shell.jumps.square > kShellAdvantage * point.jumps.square ? shell.shape : point.shape;
}

}  // namespace leapfield
