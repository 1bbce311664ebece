// Kicks v −= ε M⁻¹F(φ) between drifts, for either mass matrix and with or without splitting.
//
// Without splitting F = ∂S/∂φ, and a drift is φ += εv. Harmonic splitting takes φᵀMφ/2 out of S: under it
// every mode turns at frequency 1, so a drift is a rotation of (φ, v), and F = ∂S/∂φ − Mφ. A kick is a
// shear whatever it adds, so the chain stays exact when M⁻¹F is found in single precision.
#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/moves.hpp"
#include "kernels/sums.hpp"
#include "lattice/traversal.hpp"
#include "sampler/flow.hpp"

namespace leapfield {
namespace {

template <class Real>
class GeneralFlow final : public Flow {
 public:
  GeneralFlow(const Geometry& geometry, const Action& action, Metric& metric, const Recipe& recipe)
      : metric_(metric),
        turns_(recipe.splitting == Splitting::harmonic),
        mean_drifts_(turns_ && recipe.zero_mode == ZeroMode::free),
        force_(gradient_of(action)),
        sums_(geometry, mean_drifts_ ? action.components : 0),
        means_(action.components),
        moves_(action.components),
        totals_(action.components) {
    if (turns_) {
      force_.kinetic -= metric.kinetic();
      force_.shift = -metric.mass2();
    }
  }

  void prepare(Field& phi) override {
    evaluate_force(phi, increment_);
    solve(phi, increment_);
  }

  Index integrate(const Schedule& schedule, Field& start, Field& phi, Field& velocity,
                  bool force_is_known) override {
    Index forces = force_is_known ? 0 : 1;
    if (!force_is_known) prepare(start);
    find_means(start, start.data(), &Means::phi);
    find_means(velocity, velocity.data(), &Means::velocity);
    for (Index i = 0; i < schedule.size(); ++i, ++forces) {
      const Stage stage = schedule[i];
      if (stage.displacement != 0) {
        solve_at_displaced_field(phi, stage.displacement);
        ++forces;
      }
      advance(stage, i == 0 ? start : phi, phi, velocity);
      solve(phi, increment_);
    }
    add_increment(-schedule.last_kick(), increment_, velocity);
    return forces;
  }

 private:
  /// A component's averages over the lattice, kept only while its mean drifts freely. The mean is then
  /// left out of φᵀMφ/2, which adds it to M⁻¹F.
  struct Means {
    double phi = 0;
    double velocity = 0;
    double increment = 0;
    double offset = 0;  // what M⁻¹F has beyond the increment and the mean of φ
  };

  void evaluate_force(Field& phi, AlignedArray<Real>& out) const {
    if (out.size() == 0) out = AlignedArray<Real>(phi.stride() * phi.components());
    for_each_chunk(phi, !force_.is_local(),
                   [&](const Chunk& chunk) { evaluate(force_, chunk, phi, out.data()); });
  }

  void solve(const Field& shape, AlignedArray<Real>& force) {
    for (int a = 0; a < shape.components(); ++a) metric_.solve(force.data() + a * shape.stride());
    find_means(shape, force.data(), &Means::increment);
    for (Means& means : means_) means.offset = 0;
  }

  template <class Value>
  void find_means(const Field& shape, const Value* values, double Means::* mean) {
    if (!mean_drifts_) return;
    for_each_chunk(shape, [&](const Chunk& chunk) {
      for (int a = 0; a < shape.components(); ++a) {
        sums_.row(chunk)[a] = sum(values + a * shape.stride() + chunk.sites.begin, chunk.sites.size());
      }
    });
    for (int a = 0; a < shape.components(); ++a) totals_[a] = sums_.total(a).value();
    shape.geometry().communicator().sum(totals_);
    for (int a = 0; a < shape.components(); ++a)
      means_[a].*mean = totals_[a] / static_cast<double>(shape.geometry().volume());
  }

  /// target += weight M⁻¹F.
  void add_increment(double weight, const AlignedArray<Real>& increment, Field& target) const {
    for_each_chunk(target, [&](const Chunk& chunk) {
      for (int a = 0; a < target.components(); ++a) {
        const Index at = a * target.stride() + chunk.sites.begin;
        add_scaled(weight * metric_.solve_factor(), increment.data() + at, weight * means_[a].phi,
                   target.data() + at, chunk.sites.size());
      }
    });
  }

  /// A local force needs only this chunk displaced, and so no second array of increments.
  void replace_by_displaced_force(Field& phi, const Chunk& chunk, double displacement) {
    const Index count = chunk.sites.size();
    thread_local std::vector<Real> saved;
    saved.resize(kChunkSites * phi.components() + kCacheLine);
    const auto displace = [&](double weight) {
      for (int a = 0; a < phi.components(); ++a) {
        add_scaled(weight * metric_.solve_factor(), &saved[a * kChunkSites], weight * means_[a].phi,
                   phi.data(a) + chunk.sites.begin, count);
      }
    };
    for (int a = 0; a < phi.components(); ++a)
      std::copy_n(increment_.data() + a * phi.stride() + chunk.sites.begin, count, &saved[a * kChunkSites]);
    displace(-displacement);
    evaluate(force_, chunk, phi, increment_.data());
    displace(displacement);
  }

  /// The field is moved there and back, which saves a copy of it.
  void solve_at_displaced_field(Field& phi, double displacement) {
    const std::vector<Means> undisplaced = means_;
    if (force_.is_local()) {
      for_each_chunk(phi, [&](const Chunk& chunk) { replace_by_displaced_force(phi, chunk, displacement); });
    } else {
      add_increment(-displacement, increment_, phi);
      evaluate_force(phi, other_increment_);
      add_increment(displacement, increment_, phi);
      std::swap(increment_, other_increment_);
    }
    solve(phi, increment_);
    for (std::size_t a = 0; a < means_.size(); ++a) {
      means_[a].offset =
          -displacement * (metric_.solve_factor() * undisplaced[a].increment + undisplaced[a].phi);
    }
  }

  /// Also carries the means through the stage.
  Move move_for(const Stage& stage, Means& means) const {
    Move move{.kick = -stage.kick * metric_.solve_factor(), .phi_velocity = stage.drift};
    if (!turns_) return move;
    move.diagonal = std::cos(stage.drift);
    move.phi_velocity = std::sin(stage.drift);
    move.velocity_phi = -move.phi_velocity;
    if (!mean_drifts_) return move;
    move.kick_shift = -stage.kick * (means.phi + means.offset);
    means.velocity += move.kick * means.increment + move.kick_shift;
    move.phi_shift = (1 - move.diagonal) * means.phi + (stage.drift - move.phi_velocity) * means.velocity;
    move.velocity_shift = move.phi_velocity * means.phi + (1 - move.diagonal) * means.velocity;
    means.phi += stage.drift * means.velocity;
    return move;
  }

  /// Kicks, drifts and evaluates the next force, in one pass if that needs no neighbours.
  void advance(const Stage& stage, const Field& from, Field& phi, Field& velocity) {
    for (int a = 0; a < phi.components(); ++a) moves_[a] = move_for(stage, means_[a]);
    for_each_chunk(phi, [&](const Chunk& chunk) {
      for (int a = 0; a < phi.components(); ++a) {
        const Index at = a * phi.stride() + chunk.sites.begin;
        kick_and_drift(moves_[a], increment_.data() + at, from.data() + at, phi.data() + at,
                       velocity.data() + at, chunk.sites.size());
      }
      if (force_.is_local()) evaluate(force_, chunk, phi, increment_.data());
    });
    if (!force_.is_local()) evaluate_force(phi, increment_);
  }

  Metric& metric_;
  bool turns_;
  bool mean_drifts_;
  Force force_;
  AlignedArray<Real> increment_;  // F, and then what the metric solves it to
  AlignedArray<Real> other_increment_;
  ChunkSums sums_;
  std::vector<Means> means_;
  std::vector<Move> moves_;
  std::vector<double> totals_;
};

}  // namespace

std::unique_ptr<Flow> make_general_flow(const Geometry& geometry, const Action& action, Metric& metric,
                                        const Recipe& recipe) {
  if (recipe.precision == Precision::mixed)
    return std::make_unique<GeneralFlow<float>>(geometry, action, metric, recipe);
  return std::make_unique<GeneralFlow<double>>(geometry, action, metric, recipe);
}

}  // namespace leapfield
