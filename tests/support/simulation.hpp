// Running a chain in a test, and comparing what it measures with a known answer.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "statistics/estimate.hpp"
#include "support/fixtures.hpp"
#include "tuning/chain.hpp"

namespace leapfield::fixtures {

/// A chain on one rank, taken through its warm-up.
struct Simulation {
  Simulation(const LatticeSize& size, const ActionSettings& settings, const Request& request,
             RandomKey seed = 1, bool hot = false)
      : geometry(size, Communicator::self()),
        action(action_on(size, settings)),
        chain(geometry, action, request, seed) {
    if (hot) chain.start_hot();
    while (chain.phase() == Phase::warmup) chain.advance();
  }

  /// `measure(row)` gives a value for each series.
  std::vector<std::vector<double>> series(Index trajectories,
                                          const std::function<std::vector<double>(const Row&)>& measure) {
    std::vector<std::vector<double>> all;
    for (Index i = 0; i < trajectories; ++i) {
      const std::vector<double> values = measure(chain.advance());
      all.resize(values.size());
      for (std::size_t j = 0; j < values.size(); ++j) all[j].push_back(values[j]);
    }
    return all;
  }

  Geometry geometry;
  Action action;
  Chain chain;
};

/// Within four standard errors, which must be small enough for that to mean something.
inline testing::AssertionResult has_mean(const std::vector<double>& series, double exact,
                                         double largest_error) {
  const Estimate found = estimate_mean(series);
  if (found.error < largest_error && std::abs(found.value - exact) < 4 * found.error)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << found.value << " ± " << found.error << " (τ " << found.tau_int
                                     << "), expected " << exact << " with an error below " << largest_error;
}

}  // namespace leapfield::fixtures
