// leapfield tune INPUT
#pragma once

#include "input/input.hpp"

namespace leapfield {

/// Runs pilots of that many trajectories, and prints their table and the winner. Writes no file. Collective.
void tune_input(Input input, Index trajectories, bool json, const Communicator& world);

}  // namespace leapfield
