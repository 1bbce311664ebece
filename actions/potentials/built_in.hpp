// The models that come with the program, one file each.
#pragma once

#include "actions/model.hpp"

namespace leapfield {

/// The convention in which the coupling is lambda / `divisor`.
Model phi4_model(int divisor);
Model phi4_hopping_model();
Model polynomial_model();
Model sine_gordon_model();

}  // namespace leapfield
