// Spans of time as people and schedulers write them.
#pragma once

#include <optional>
#include <string>

namespace leapfield {

/// Seconds in "0.2s", "10 min", "1h30m", "2d", or Slurm's M:S, H:M:S, D-H, D-H:M and D-H:M:S. A bare number
/// is refused, since Slurm takes it as minutes and PBS as seconds.
std::optional<double> parse_duration(const std::string& text);

/// As in "0.25 s", "3 min 20 s" and "2 d 4 h".
std::string readable_duration(double seconds);

}  // namespace leapfield
