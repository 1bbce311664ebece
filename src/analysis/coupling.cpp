// The keys of [action] that results can be reweighted in.
#include "analysis/coupling.hpp"

namespace leapfield {
namespace {

/// ∂(S/V)/∂key in one row.
double density_slope(const Samples& sample, std::string_view key, std::size_t row) {
  const SummarySeries& series = sample.series;
  if (key == "source") return -series.m0[row];
  if (key == "mass2") return series.phi2[row] / 2;
  if (key == "kinetic") return series.gradient2[row] / 2;
  // −2 Σ_μ φ(x)·φ(x+μ) = (∇φ)² − 2d φ², summed over the sites.
  if (key == "kappa") return series.gradient2[row] - 2.0 * sample.physics.size.size() * series.phi2[row];

  // The interaction is what is left of the action.
  const ActionSettings& action = sample.physics.action;
  const double free = action.convention == "hopping"
                          ? action.number("kappa") * density_slope(sample, "kappa", row) + series.phi2[row]
                          : (series.gradient2[row] + action.number("mass2") * series.phi2[row]) / 2;
  return (series.action[row] - free + action.source * series.m0[row]) / action.number(std::string(key));
}

}  // namespace

std::vector<std::string> reweightable_keys(const ActionSettings& action) {
  std::vector<std::string> keys;
  if (action.model == "polynomial") keys.emplace_back("kinetic");
  if (action.model == "phi4" || action.model == "sine_gordon") {
    keys.emplace_back(action.convention == "hopping" ? "kappa" : "mass2");
    const std::string interaction = action.model == "phi4" ? "lambda" : "coupling";
    if (action.number(interaction) != 0) keys.push_back(interaction);
  }
  keys.emplace_back("source");
  return keys;
}

double coupling_of(const ActionSettings& action, const std::string& key) {
  return key == "source" ? action.source : action.number(key);
}

ActionSettings with_coupling(ActionSettings action, const std::string& key, double value) {
  (key == "source" ? action.source : action.parameters.at(key).front()) = value;
  return action;
}

std::vector<double> action_slopes(const Samples& sample, const std::string& key) {
  const auto volume = static_cast<double>(volume_of(sample.physics.size));
  std::vector<double> slopes(sample.series.size());
  for (std::size_t row = 0; row < slopes.size(); ++row)
    slopes[row] = volume * density_slope(sample, key, row);
  return slopes;
}

}  // namespace leapfield
