// Random trials that pass with probability min(1, exp(−cost)), for 16 random bits each.
#pragma once

#include <cmath>

#include "lattice/random.hpp"

namespace leapfield {

/// Trial n passes if a uniform number is below exp(−cost). The number's first 16 bits nearly always decide
/// that, so the others are only drawn when they do not.
class Trials {
 public:
  Trials(RandomKey key, Trajectory trajectory, Purpose purpose, int round, int series = 0)
      : leading_(key, trajectory, purpose, round, 2 * series),
        trailing_(key, trajectory, purpose, round, 2 * series + 1) {}

  void leading_bits(Index first, std::span<std::uint16_t> out) const { leading_.halves(first, out); }

  /// A cost that is not a number fails.
  bool passes(Index number, std::uint16_t leading, double cost) const {
    return trailing_.uniform(number) < 0x1p16 * std::exp(-cost) - leading;
  }

 private:
  RandomStream leading_;
  RandomStream trailing_;
};

}  // namespace leapfield
