#include "tuning/chain.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "lattice/input_error.hpp"
#include "sampler/sampler.hpp"
#include "sampler/start.hpp"
#include "tuning/chain_state.hpp"
#include "tuning/warmup.hpp"

namespace leapfield {

struct Chain::Parts {
  const Action& action;
  RandomKey key;
  Sampler sampler;
  Warmup warmup;
  Index production = 0;
  HealthMonitor health;
  Row row;
  std::vector<std::string> warnings;

  void warm_up() {
    row.trajectory = {Phase::warmup, warmup.state().made + 1};
    row.transition = sampler.iterate(row.trajectory, warmup.state().leniency);
    row.summary = sampler.sample().summary;
    if (warmup.state().stage <= WarmupStage::survey && warmup.state().left == 1)
      sampler.sweep_shape().reset();
    warmup.observe(row.transition, sampler.sample());
    sampler.configure(warmup.recipe());
    if (warmup.is_done() && !warmup.state().stationary) {
      warnings.push_back(
          fmt::format("{} warm-up trajectories did not show that the action and |m| had stopped drifting, so "
                      "this run may not be in equilibrium. Look at its history before you use it, or start a "
                      "new run with a longer run.warmup.",
                      warmup.state().made));
    }
  }

  void produce() {
    row.trajectory = {Phase::production, ++production};
    row.reversibility.reset();
    if (HealthMonitor::tests_reversibility(production))
      row.reversibility = sampler.irreversibility(row.trajectory);
    row.transition = sampler.iterate(row.trajectory);
    row.summary = sampler.sample().summary;
    if (auto warning = health.check(row)) warnings.push_back(*std::move(warning));
  }
};

Chain::Chain(const Geometry& geometry, const Action& action, const Request& request, RandomKey key)
    : parts_(new Parts{.action = action,
                       .key = key,
                       .sampler = {geometry, action, key},
                       .warmup = {geometry, action, request}}) {
  parts_->sampler.configure(parts_->warmup.recipe());
  fill_cold(field(), action);
  start_from_field();
}

Chain::~Chain() = default;

Field& Chain::field() { return parts_->sampler.sample().phi; }

void Chain::start_hot() {
  fill_hot(field(), parts_->action, parts_->key);
  start_from_field();
}

void Chain::start_from_field() { parts_->sampler.survey(); }

void Chain::resume(const std::string& state) {
  const ChainState saved = parse_chain_state(state);
  parts_->warmup.restore(saved.warmup);
  parts_->production = saved.production;
  parts_->health = saved.health;
  parts_->sampler.sweep_shape() = saved.sweep_shape;
  parts_->sampler.configure(parts_->warmup.recipe());
  parts_->sampler.survey();
  const double action = parts_->sampler.sample().summary.action;
  if (const bool agrees = std::abs(action - saved.action) <= 1e-8 * (1 + std::abs(saved.action)); !agrees) {
    throw InputError(
        fmt::format("action.model: this program gives the checkpoint's field S/V = {:.10g}, but the one that "
                    "made it gave {:.10g}. "
                    "Resume with the model's old formula, or start a new run.",
                    action, saved.action));
  }
  if (saved.force_is_known) parts_->sampler.prepare();
}

std::string Chain::state() const {
  return serialise({.warmup = parts_->warmup.state(),
                    .production = parts_->production,
                    .action = parts_->sampler.sample().summary.action,
                    .force_is_known = parts_->sampler.sample().force_is_known,
                    .sweep_shape = parts_->sampler.sweep_shape(),
                    .health = parts_->health});
}

const Row& Chain::advance() {
  phase() == Phase::warmup ? parts_->warm_up() : parts_->produce();
  return parts_->row;
}

Phase Chain::phase() const { return parts_->warmup.is_done() ? Phase::production : Phase::warmup; }
Index Chain::count(Phase phase) const {
  return phase == Phase::warmup ? parts_->warmup.state().made : parts_->production;
}
const Recipe& Chain::recipe() const { return parts_->warmup.state().recipe; }
double Chain::target_acceptance() const { return parts_->warmup.state().target; }
std::vector<std::string> Chain::take_warnings() { return std::exchange(parts_->warnings, {}); }

double chain_bytes_per_value(const Request& request) {
  constexpr double kField = sizeof(double);
  const double increment = request.precision == Precision::mixed ? sizeof(float) : sizeof(double);
  const double hmc =
      3 * kField +
      (request.integrator.value_or(Integrator::force_gradient) == Integrator::force_gradient ? 2 : 1) *
          increment;
  const double clusters = request.cluster_updates == 0 ? 0 : kField;
  const double tree = request.nuts ? (7 + 3 * (request.max_depth + 1)) * kField : 0;
  return hmc + clusters + tree;
}

}  // namespace leapfield
