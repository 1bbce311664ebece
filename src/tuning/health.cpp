#include "tuning/health.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace leapfield {

std::optional<std::string> HealthMonitor::check(const Row& row) {
  // Single-precision kicks leave about 1e-7.
  constexpr double kReversible = 1e-4;
  const Index number = row.trajectory.number;
  rejections_in_a_row = row.transition.accepted ? 0 : rejections_in_a_row + 1;
  if (rejections_in_a_row == rejections_to_report) {
    rejections_to_report *= 10;
    return fmt::format(
        "the chain has stopped moving: all {} trajectories up to number {} were rejected (the last with ΔH = "
        "{:.3g}). Start a new run with a smaller hmc.step_size, or with hmc.step_size and run.warmup left to "
        "\"auto\".",
        rejections_in_a_row, number, row.transition.energy_change);
  }
  if (row.transition.divergent && !std::exchange(diverged, true)) {
    return fmt::format(
        "trajectory {} diverged (ΔH = {:.3g}) and was rejected. Results stay exact, and later divergences "
        "are counted; if there are many, the step size is too large.",
        number, row.transition.energy_change);
  }
  if (row.reversibility > kReversible && !row.transition.divergent && !std::exchange(irreversible, true)) {
    return fmt::format(
        "trajectory {} is reversible only to {:.1e}, which can bias the results. Use hmc.precision = "
        "\"double\", or a shorter hmc.length.",
        number, *row.reversibility);
  }
  return std::nullopt;
}

}  // namespace leapfield
