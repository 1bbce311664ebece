// What can be known of a study before it runs.
#pragma once

#include "input/input.hpp"

namespace leapfield {

/// Throws InputError if a run cannot begin or resume on this many ranks. Returns warnings of what may go
/// badly. Writes nothing. Not collective.
std::vector<std::string> check_study(const Study& study, int ranks);

}  // namespace leapfield
