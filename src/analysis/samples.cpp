// The rows of all replicas of one physics, and the scalar observables that they give.
#include "analysis/samples.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "input/input.hpp"

namespace leapfield {
namespace {

std::vector<std::string> flag_warnings(const Estimates& estimates) {
  constexpr std::array<std::pair<Flag, std::string_view>, 4> kAdvice{{
      {Flag::constant, "the series never moves, so it has no error. See `leapfield tune`"},
      {Flag::inconsistent,
       "the replicas are inconsistent, so the error is widened to their scatter. Analyze each alone"},
      {Flag::drifting,
       "the series is still drifting, so the error is widened. Leave out its start with --first"},
      {Flag::short_series,
       "the series is too short for its tau_int, so the error is widened or left unknown. Extend the run"},
  }};
  std::vector<std::string> warnings;
  for (const auto& [flag, advice] : kAdvice) {
    std::vector<std::string_view> names;
    for (const auto& [name, estimate] : estimates) {
      if (estimate.flag == flag) names.push_back(name);
    }
    if (!names.empty()) warnings.push_back(fmt::format("{}: {}.", fmt::join(names, ", "), advice));
  }
  return warnings;
}

}  // namespace

std::vector<std::string> action_words(const ActionSettings& action) {
  std::vector<std::string> words{action.model};
  if (!action.convention.empty()) words.push_back(fmt::format("({})", action.convention));
  for (const auto& [key, values] : action.parameters)
    words.push_back(fmt::format("{}={}", key, fmt::join(values, ",")));
  if (action.components > 1) words.push_back(fmt::format("components={}", action.components));
  if (action.source != 0) words.push_back(fmt::format("source={}", action.source));
  return words;
}

std::string describe(const Physics& physics) {
  return fmt::format("{} {}", size_name(physics.size), fmt::join(action_words(physics.action), " "));
}

Estimates estimate_all(const std::vector<Named<Quantity>>& quantities) {
  Estimates estimates;
  for (const auto& [name, quantity] : quantities) estimates.push_back({name, estimate(quantity)});
  return estimates;
}

std::vector<Named<Quantity>> observables_of(const Samples& sample) {
  return scalar_observables(mean_moments(sample.series, sample.ensemble), sample.physics.size,
                            sample.physics.action.source != 0);
}

EnsembleResult result_of(const Samples& sample, const std::vector<Named<Quantity>>& observables) {
  EnsembleResult result{sample.physics, sample.sources, sample.series.size(), estimate_all(observables)};
  result.warnings = flag_warnings(result.observables);
  return result;
}

}  // namespace leapfield
