// The whole program as one call, for a main() that may first add models and observables of its own.
#pragma once

namespace leapfield {

/// Starts MPI, carries out the command line and returns the exit status.
int run_program(int argc, const char* const* argv);

}  // namespace leapfield
