// Running a check under each instruction set that the processor offers.
#pragma once

#include <gtest/gtest.h>

#include "lattice/simd.hpp"

namespace leapfield::fixtures {

template <class Check>
void on_every_instruction_set(const Check& check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace leapfield::fixtures
