// From the command line to a command whose options are filled in.
#pragma once

#include "cli/command.hpp"

namespace leapfield {

/// Either the command to execute, or the help or version to print instead.
struct Invocation {
  const Command* command = nullptr;
  std::string text;
};

/// Throws InputError on bad usage. Needs no MPI.
Invocation parse_command_line(const std::vector<Command>& commands, int argc, const char* const* argv);

}  // namespace leapfield
