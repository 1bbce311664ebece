#include "tuning/chain_state.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>

namespace leapfield {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recipe, mass_matrix, fourier_mass2, splitting, zero_mode, integrator,
                                   step_size, length, jitter, nuts, max_depth, precision, cluster_updates,
                                   local_sweeps, reflection)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Traits, curvature, softness, amplitude_softness, roughness, ordered, order)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BinnedSeries, bins, bin_size, pending, pending_count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Window, count, abs_m, m2, lowest_mode, probes, curvature, curvature2,
                                   action_series, abs_m_series)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DualAveraging, centre, count, shortfall, average)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepRecord, trajectories_at, trajectories, acceptance, acceptance2)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, integrator, step_size, cost)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WarmupState, stage, round, left, made, survey_length, recipe, leniency,
                                   leniency_decay, target, stationary, traits, window, averaging, record,
                                   trials)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HealthMonitor, rejections_in_a_row, rejections_to_report, diverged,
                                   irreversible)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SweepShape, radius, offset, slope, saturation, noise)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ChainState, warmup, production, action, force_is_known, health)

std::string serialise(const ChainState& state) {
  nlohmann::json json = state;
  if (state.sweep_shape) json["sweep_shape"] = *state.sweep_shape;
  std::string text = json.dump();
  // JSON has no such numbers, and a checkpoint that cannot be read must not replace one that can.
  if (text.find("null") != std::string::npos)
    throw std::runtime_error("the warm-up met a number that is not finite");
  return text;
}

ChainState parse_chain_state(const std::string& text) {
  const nlohmann::json json = nlohmann::json::parse(text);
  auto state = json.get<ChainState>();
  if (json.contains("sweep_shape")) state.sweep_shape = json["sweep_shape"].get<SweepShape>();
  return state;
}

}  // namespace leapfield
