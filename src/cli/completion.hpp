// What a shell offers at the Tab key. completion.bash and completion.zsh ask `leapfield --complete LINE`.
#pragma once

#include "cli/command.hpp"

namespace leapfield {

/// `line` is a command line up to the cursor. The answer's first line is "files" if the last word may be a
/// path, and otherwise "words". Each further line is a way to go on from the cursor. Needs no MPI.
std::string complete(const std::vector<Command>& commands, std::string line);

}  // namespace leapfield
