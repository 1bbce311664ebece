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
        increment_(action.components * component_stride(geometry.sites_with_halo())),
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
    move_and_solve(phi, {});
    finish_solve({});
  }

  Index integrate(const Schedule& schedule, Field& start, Field& phi, Field& velocity,
                  bool force_is_known) override {
    Index forces = force_is_known ? 0 : 1;
    if (!force_is_known) move_and_solve(start, {});
    find_means(start, start.data(), &Means::phi);
    find_means(velocity, velocity.data(), &Means::velocity);
    for (Index i = 0; i < schedule.size(); ++i, ++forces) {
      const Stage stage = schedule[i];
      if (stage.displacement != 0) {
        solve_at_displaced_field(phi, stage.displacement);
        ++forces;
      }
      advance(stage, i == 0 ? start : phi, phi, velocity);
    }
    finish_solve([&](Range sites) { add_increment(-schedule.last_kick(), velocity, sites); });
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
    for_each_chunk_with_halo(phi, [&](const Chunk& chunk) { evaluate(force_, chunk, phi, out.data()); });
  }
  void evaluate_local_force(const Field& phi, Range sites) {
    evaluate(force_, {.sites = sites}, phi, increment_.data());
  }

  /// `use` sees the finished increments.
  void finish_solve(const SiteWork& use) { metric_.pass(increment_.data(), use, Then::stop); }

  /// `replace` sees the finished increments, and leaves forces in their place. Their solve is left for the
  /// next pass to finish, unless its mean is needed before that.
  void begin_solve(const Field& shape, const SiteWork& replace) {
    metric_.pass(increment_.data(), replace, Then::solve);
    if (!mean_drifts_) return;
    finish_solve({});
    find_means(shape, increment_.data(), &Means::increment);
    for (Means& means : means_) means.offset = 0;
  }

  /// Lets `move` change φ, and solves for the force there: in one pass, if that needs no neighbours.
  void move_and_solve(Field& phi, const SiteWork& move) {
    if (force_.is_local()) {
      const auto replace = [&](Range sites) {
        if (move) move(sites);
        evaluate_local_force(phi, sites);
      };
      return begin_solve(phi, std::cref(replace));
    }
    finish_solve(move);
    evaluate_force(phi, increment_);
    begin_solve(phi, {});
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

  /// target += weight M⁻¹F, whose increments at `sites` start at `increments`, `stride` apart.
  void add_increment(double weight, const Real* increments, Index stride, Field& target, Range sites) const {
    for (int a = 0; a < target.components(); ++a) {
      add_scaled(weight * metric_.solve_factor(), increments + a * stride, weight * means_[a].phi,
                 target.data(a) + sites.begin, sites.size());
    }
  }
  void add_increment(double weight, Field& target, Range sites) const {
    add_increment(weight, increment_.data() + sites.begin, target.stride(), target, sites);
  }

  /// A local force needs only these sites displaced, and so no second array of increments.
  void replace_by_displaced_force(Field& phi, Range sites, double displacement) {
    thread_local std::vector<Real> saved;
    saved.resize(kChunkSites * phi.components() + kCacheLine);
    for (int a = 0; a < phi.components(); ++a)
      std::copy_n(increment_.data() + a * phi.stride() + sites.begin, sites.size(), &saved[a * kChunkSites]);
    add_increment(-displacement, phi, sites);
    evaluate_local_force(phi, sites);
    add_increment(displacement, saved.data(), kChunkSites, phi, sites);
  }

  /// The field is moved there and back, which saves a copy of it.
  void solve_at_displaced_field(Field& phi, double displacement) {
    const std::vector<Means> undisplaced = means_;
    if (force_.is_local()) {
      begin_solve(phi, [&](Range sites) { replace_by_displaced_force(phi, sites, displacement); });
    } else {
      if (other_increment_.size() == 0) other_increment_ = AlignedArray<Real>(increment_.size());
      finish_solve([&](Range sites) { add_increment(-displacement, phi, sites); });
      evaluate_force(phi, other_increment_);
      for_each_chunk(phi, [&](const Chunk& chunk) { add_increment(displacement, phi, chunk.sites); });
      std::swap(increment_, other_increment_);
      begin_solve(phi, {});
    }
    for (std::size_t a = 0; a < means_.size(); ++a) {
      means_[a].offset =
          -displacement * (metric_.solve_factor() * undisplaced[a].increment + undisplaced[a].phi);
    }
  }

  /// Also carries the means through the stage.
  Move move_for(const Stage& stage, Means& means) const {
    Move move{.kick = -stage.kick * metric_.solve_factor(), .phi_velocity = stage.drift};
    if (!turns_) return move;
    move.diagonal = turn_.cosine;
    move.phi_velocity = turn_.sine;
    move.velocity_phi = -move.phi_velocity;
    if (!mean_drifts_) return move;
    move.kick_shift = -stage.kick * (means.phi + means.offset);
    means.velocity += move.kick * means.increment + move.kick_shift;
    move.phi_shift = (1 - move.diagonal) * means.phi + (stage.drift - move.phi_velocity) * means.velocity;
    move.velocity_shift = move.phi_velocity * means.phi + (1 - move.diagonal) * means.velocity;
    means.phi += stage.drift * means.velocity;
    return move;
  }

  /// Kicks, drifts and solves for the next force.
  void advance(const Stage& stage, const Field& from, Field& phi, Field& velocity) {
    if (stage.drift != turn_.angle) turn_ = {stage.drift, std::cos(stage.drift), std::sin(stage.drift)};
    for (int a = 0; a < phi.components(); ++a) moves_[a] = move_for(stage, means_[a]);
    const auto move = [&](Range sites) {
      for (int a = 0; a < phi.components(); ++a) {
        const Index at = a * phi.stride() + sites.begin;
        kick_and_drift(moves_[a], increment_.data() + at, from.data() + at, phi.data() + at,
                       velocity.data() + at, sites.size());
      }
    };
    move_and_solve(phi, std::cref(move));  // A copy would be allocated at every step.
  }

  Metric& metric_;
  bool turns_;
  bool mean_drifts_;
  Force force_;
  struct {
    double angle = 0, cosine = 1, sine = 0;
  } turn_;                        // of the last drift, which the next mostly repeats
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
