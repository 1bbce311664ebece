// A shift of the whole field by periods of its potential, which carries it between wells that HMC cannot
// cross.
#pragma once

#include "lattice/random.hpp"
#include "sampler/dynamics.hpp"

namespace leapfield {

/// Whether the action has wells, and on this many sites more than one of them can have any weight.
bool wells_matter(const Action& action, Index volume);

/// Proposes such a shift, if the action has wells. Only the mass term and the source enter the Metropolis
/// test. Returns whether the field changed; if so, the sample needs a new survey. Every rank decides alike.
bool shift_by_wells(Sample& sample, const Action& action, RandomKey key, Trajectory id);

}  // namespace leapfield
