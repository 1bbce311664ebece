// The massive sine-Gordon model.
#include <cmath>
#include <numbers>

#include "actions/formula/vectorise.hpp"
#include "actions/potentials/built_in.hpp"

namespace leapfield {

Model sine_gordon_model() {
  const auto make = [](const ActionSettings& settings, int) {
    const double mass2 = settings.number("mass2");
    const double coupling = settings.number("coupling");
    const double beta = settings.number("beta");
    require_normalisable(mass2 > 0, "mass2", "It must be positive, since the cosine is periodic.");
    const auto potential = [=](const auto& phi) {
      return mass2 / 2 * phi * phi + coupling * (1.0 - cos(beta * phi));
    };
    Action action{.kinetic = 1, .potential = vectorise<Argument::even_field>(potential)};
    if (coupling != 0 && beta != 0) action.wells = {2 * std::numbers::pi / std::abs(beta), mass2};
    return action;
  };
  return {.name = "sine_gordon",
          .density = "(∇φ)²/2 + mass2 φ²/2 + coupling (1 − cos(beta φ))",
          .parameters = {{"mass2", "the bare mass squared"},
                         {"coupling", "the height of the cosine"},
                         {"beta", "the wave number of the cosine"}},
          .make = make};
}

}  // namespace leapfield
