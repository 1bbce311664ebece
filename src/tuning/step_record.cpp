#include "tuning/step_record.hpp"

#include <algorithm>
#include <cmath>

#include "tuning/bisection.hpp"

namespace leapfield {
namespace {

constexpr double kBinsPerFold = 64;

}  // namespace

void StepRecord::add(double step, double its_acceptance) {
  trajectories_at[static_cast<int>(std::lround(std::log(step) * kBinsPerFold))] += 1;
  trajectories += 1;
  acceptance += its_acceptance;
  acceptance2 += its_acceptance * its_acceptance;
}

double StepRecord::error() const {
  return std::sqrt(std::max(acceptance2 - acceptance * acceptance / trajectories, 0.0)) / trajectories;
}

ErrorLaw StepRecord::fit(double power) const {
  // A record of nothing but rejections still says no more than that the acceptance is low.
  const double seen = std::max(acceptance, 0.1);
  const double unit = std::pow(std::exp(trajectories_at.begin()->first / kBinsPerFold), -power);
  const double scaled = largest_where(1e-30, 1e3, [&](double candidate) {
    const ErrorLaw law{candidate * unit, power};
    double expected = 0;
    for (const auto& [bin, count] : trajectories_at)
      expected += count * acceptance_for(law(std::exp(bin / kBinsPerFold)));
    return expected >= seen;
  });
  return {scaled * unit, power};
}

}  // namespace leapfield
