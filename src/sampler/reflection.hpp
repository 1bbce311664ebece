// A reflection of the whole field, which carries it between vacua that HMC cannot cross.
#pragma once

#include "lattice/random.hpp"
#include "sampler/dynamics.hpp"

namespace leapfield {

/// After one trajectory in four, proposes φ → φ − 2(n·φ)n for a random unit n. The potential must be even,
/// so only the source enters the Metropolis test. Returns whether the field changed; if so, the sample
/// needs a new survey. Every rank decides alike, without communication.
bool reflect(Sample& sample, double source, RandomKey key, Trajectory id);

}  // namespace leapfield
