// Watching a production chain for signs that something is wrong.
#pragma once

#include <optional>
#include <string>

#include "tuning/chain.hpp"

namespace leapfield {

struct HealthMonitor {
  Index rejections_in_a_row = 0;
  Index rejections_to_report = 50;
  bool diverged = false;
  bool irreversible = false;

  /// Whether that trajectory of production is first integrated forth and back.
  static bool tests_reversibility(Index number) { return number % 1000 == 1; }

  /// A warning, the first time that there is a reason for it.
  std::optional<std::string> check(const Row& row);
};

}  // namespace leapfield
