// The commands. Each is defined in the file of its name.
#pragma once

#include "cli/command.hpp"

namespace leapfield {

Command keys_command();

/// In the order of the help.
inline std::vector<Command> all_commands() {
  return {
      keys_command(),
  };
}

}  // namespace leapfield
