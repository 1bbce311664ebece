#include "sampler/integrator.hpp"

#include <array>
#include <cmath>

namespace leapfield {

int Scheme::forces() const {
  int count = 0;
  for (const Stage& stage : stages) count += stage.displacement == 0 ? 1 : 2;
  return count;
}

const Scheme& scheme_of(Integrator integrator) {
  // The minimum-norm schemes of Omelyan, Mryglod and Folk.
  constexpr double x = 0.1931833275037836;
  constexpr double r1 = 0.08398315262876693;
  constexpr double r2 = 0.2539785108410595;
  constexpr double r3 = 0.6822365335719091;
  constexpr double r4 = -0.03230286765269967;
  constexpr double r5 = 0.5 - r1 - r3;
  static const std::array<Scheme, 4> schemes{{
      {2, {{0.5, 1}}},
      {2, {{x, 0.5}, {1 - 2 * x, 0.5}}},
      {4, {{r1, r2}, {r3, r4}, {r5, 1 - 2 * r2 - 2 * r4}, {r5, r4}, {r3, r2}}},
      {4, {{1.0 / 6, 0.5}, {2.0 / 3, 0.5, 1.0 / 24}}},
  }};
  return schemes[static_cast<std::size_t>(integrator)];
}

Stage Schedule::operator[](Index i) const {
  const Index within = i % std::ssize(stages_);
  const Stage& stage = stages_[within];
  const double merged = within == 0 && i > 0 ? 2 : 1;
  return {.kick = merged * stage.kick * step_,
          .drift = stage.drift * step_,
          .displacement = stage.displacement * step_ * step_};
}

Index steps_for(double length, double step_size) {
  // 20 × 0.001 / 0.001 is a little above 20.
  return std::max<Index>(1, static_cast<Index>(std::ceil(length / step_size * (1 - 1e-9))));
}

Course course_of(const Recipe& recipe, double uniform) {
  if (recipe.nuts) return {recipe.step_size * (1 - recipe.jitter * uniform), 1};
  const double length = recipe.length * (1 + recipe.jitter * (2 * uniform - 1));
  const Index steps = steps_for(length, recipe.step_size);
  return {std::min(length / static_cast<double>(steps), recipe.step_size), steps};
}

}  // namespace leapfield
