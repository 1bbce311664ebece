// The fields that a chain can start from.
#pragma once

#include "actions/action.hpp"
#include "lattice/random.hpp"

namespace leapfield {

/// The uniform field of least action.
void fill_cold(Field& phi, const Action& action);
/// Each site near that field's magnitude, in a random direction of its own.
void fill_hot(Field& phi, const Action& action, RandomKey key);

/// How far one site strays from the uniform field of least action, with its neighbours held there.
double site_width(const Action& action, int dimensions);

}  // namespace leapfield
