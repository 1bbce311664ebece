// The commands. Each is defined in the file of its name.
#pragma once

#include "cli/command.hpp"

namespace leapfield {

Command analyze_command();
Command check_command();
Command export_command();
Command keys_command();
Command measure_command();
Command report_command();
Command run_command();
Command status_command();
Command submit_command();
Command tune_command();
Command verify_command();

/// In the order of the help.
inline std::vector<Command> all_commands() {
  return {
      run_command(),     check_command(),  tune_command(),   measure_command(),
      analyze_command(), report_command(), export_command(), submit_command(),
      status_command(),  verify_command(), keys_command(),
  };
}

}  // namespace leapfield
