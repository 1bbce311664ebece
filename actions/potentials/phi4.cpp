// φ⁴ theory in its three conventions.
#include <fmt/format.h>

#include "actions/formula/vectorise.hpp"
#include "actions/potentials/built_in.hpp"

namespace leapfield {
namespace {

std::shared_ptr<const Potential> quartic(double c1, double c2) {
  return vectorise<Argument::quartic>([=](const auto& phi2) { return phi2 * (c1 + c2 * phi2); });
}

}  // namespace

Model phi4_model(int divisor) {
  const auto make = [divisor](const ActionSettings& settings, int) {
    const double mass2 = settings.number("mass2");
    const double lambda = settings.number("lambda");
    require_normalisable(lambda >= 0, "lambda", "Make it 0 or more.");
    require_normalisable(lambda > 0 || mass2 > 0, "mass2", "With lambda = 0 it must be positive.");
    return Action{.kinetic = 1, .potential = quartic(mass2 / 2, lambda / divisor)};
  };
  return {.name = "phi4",
          .convention = fmt::format("lambda/{}", divisor),
          .density = fmt::format("(∇φ)²/2 + mass2 φ²/2 + lambda (φ²)²/{}", divisor),
          .parameters = {{"mass2", "the bare mass squared"}, {"lambda", "the quartic coupling"}},
          .make = make};
}

Model phi4_hopping_model() {
  // −2κ Σ_μ φ(x)·φ(x+μ) sums to the same as κ (∇φ)² − 2κd φ².
  const auto make = [](const ActionSettings& settings, int dimensions) {
    const double kappa = settings.number("kappa");
    const double lambda = settings.number("lambda");
    const double c1 = 1 - 2 * lambda - 2 * kappa * dimensions;
    require_kinetic(kappa, "kappa");
    require_normalisable(lambda >= 0, "lambda", "Make it 0 or more.");
    require_normalisable(lambda > 0 || c1 > 0, "kappa",
                         fmt::format("With lambda = 0 it must be below 1/{}.", 2 * dimensions));
    return Action{.kinetic = 2 * kappa, .potential = quartic(c1, lambda)};
  };
  return {.name = "phi4",
          .convention = "hopping",
          .density = "−2 kappa Σ_μ φ(x)·φ(x+μ) + φ² + lambda (φ² − 1)² − lambda",
          .parameters = {{"kappa", "the hopping parameter"}, {"lambda", "the quartic coupling"}},
          .make = make};
}

}  // namespace leapfield
