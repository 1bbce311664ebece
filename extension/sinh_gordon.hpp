// The sinh-Gordon model.
#pragma once

#include <leapfield.hpp>

inline leapfield::Model sinh_gordon_model() {
  using namespace leapfield;
  const auto make = [](const ActionSettings& settings, int /*dimensions*/) {
    const double mass2 = settings.number("mass2");
    const double g = settings.number("g");
    const auto potential = [=](const auto& phi) { return mass2 / (g * g) * (cosh(g * phi) - 1); };
    return Action{.kinetic = 1, .potential = vectorise<Argument::even_field>(potential)};
  };
  return {.name = "sinh_gordon",
          .density = "(∇φ)²/2 + mass2 (cosh(g φ) − 1)/g²",
          .parameters = {{"mass2", "the bare mass squared"}, {"g", "the coupling"}},
          .make = make};
}
