// Any polynomial in φ².
#include "actions/formula/vectorise.hpp"
#include "actions/potentials/built_in.hpp"

namespace leapfield {

Model polynomial_model() {
  const auto make = [](const ActionSettings& settings, int) {
    const double kinetic = settings.number("kinetic");
    std::vector<double> c = settings.parameters.at("coefficients");
    while (!c.empty() && c.back() == 0) c.pop_back();
    require_kinetic(kinetic, "kinetic");
    require_normalisable(!c.empty() && c.back() > 0, "coefficients",
                         "The last one that is not 0 must be positive.");
    const auto horner = [c](const auto& phi2) {
      auto sum = phi2 * c.back();
      for (auto term = c.rbegin() + 1; term != c.rend(); ++term) sum = phi2 * (sum + *term);
      return sum;
    };
    return Action{.kinetic = kinetic, .potential = vectorise<Argument::square>(horner)};
  };
  return {.name = "polynomial",
          .density = "kinetic (∇φ)²/2 + Σ_n c_n (φ²)^n, c = coefficients",
          .parameters = {{"kinetic", "the weight of the gradient term"},
                         {"coefficients", "c_1, c_2, ... of φ², (φ²)², ...", true}},
          .make = make};
}

}  // namespace leapfield
