// A chain's state beside its field, and the JSON that checkpoints hold it as.
#pragma once

#include <string>

#include "sampler/local/sweep_shape.hpp"
#include "tuning/health.hpp"
#include "tuning/warmup_state.hpp"

namespace leapfield {

struct ChainState {
  WarmupState warmup;
  Index production = 0;  ///< trajectories made
  double action = 0;     ///< S/V of the field, which shows whether a resume has the same formula
  bool force_is_known = false;
  std::optional<SweepShape> sweep_shape;
  HealthMonitor health;
};

/// Doubles round-trip. Members' names are the keys, so they are part of the file format.
std::string serialise(const ChainState& state);
ChainState parse_chain_state(const std::string& text);

}  // namespace leapfield
