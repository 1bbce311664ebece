// The commands. Each is defined in the file of its name.
#pragma once

#include "cli/command.hpp"

namespace leapfield {

Command check_command();
Command keys_command();
Command run_command();
Command status_command();
Command submit_command();
Command verify_command();

/// In the order of the help.
inline std::vector<Command> all_commands() {
  return {
      run_command(), check_command(), submit_command(), status_command(), verify_command(), keys_command(),
  };
}

}  // namespace leapfield
