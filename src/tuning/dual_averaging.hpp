// Nesterov's dual averaging of the step size, as Hoffman and Gelman apply it to HMC.
#pragma once

#include <algorithm>
#include <cmath>

namespace leapfield {

struct DualAveraging {
  double centre = 0;  ///< log of the step that it started from
  double count = 0;
  double shortfall = 0;  ///< summed target − acceptance
  double average = 0;    ///< of the log steps, weighted towards the later ones

  static DualAveraging from(double step) { return {.centre = std::log(step), .average = std::log(step)}; }

  /// Returns the next step to try, which is at most `cap`.
  double next(double target, double acceptance, double cap) {
    // The usual shrinkage of 0.05 suits a start that is far off. Here each stage starts near its answer.
    constexpr double kShrinkage = 0.15;
    constexpr double kDelay = 10;
    count += 1;
    const double gain = std::sqrt(count) / (kShrinkage * (count + kDelay));
    shortfall = std::max(shortfall + target - acceptance, (centre - std::log(cap)) / gain);
    const double log_step = centre - gain * shortfall;
    average += (log_step - average) * std::pow(count, -0.75);
    return std::exp(log_step);
  }

  double averaged_step() const { return std::exp(average); }
};

}  // namespace leapfield
