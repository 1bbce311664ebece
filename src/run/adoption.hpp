// Finding a scan's runs again after its folders' names have changed, as they do when another key is scanned.
#pragma once

#include "input/input.hpp"
#include "lattice/communicator.hpp"

namespace leapfield {

/// Points each run that has not begun to the folder, in or directly under the scan's, that already holds its
/// chain. The chain would otherwise be made twice, from the same random numbers. Collective.
void adopt_earlier_runs(Study& study, const Communicator& ranks);

}  // namespace leapfield
