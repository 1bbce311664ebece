// Checking a formula's vector code and automatic derivatives against plain doubles.
#pragma once

#include <gtest/gtest.h>

#include "actions/formula/vectorise.hpp"
#include "support/instruction_sets.hpp"

namespace leapfield::fixtures {

template <class Formula>
void expect_two_derivatives(const Formula& formula) {
  const Action action{.potential = vectorise<Argument::field>(formula)};
  on_every_instruction_set([&] {
    for (const double x : {-2.1, 0.0, 0.7}) {
      const UniformPoint point = at_uniform_field(action, x);
      EXPECT_NEAR(point.value, formula(x), 1e-14);
      EXPECT_NEAR(point.slope, (formula(x + 1e-5) - formula(x - 1e-5)) / 2e-5, 1e-8);
      EXPECT_NEAR(point.curvature, (formula(x + 1e-4) - 2 * formula(x) + formula(x - 1e-4)) / 1e-8, 1e-6);
    }
  });
}

}  // namespace leapfield::fixtures
