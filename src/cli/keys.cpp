// leapfield keys
#include "input/keys.hpp"

#include "cli/commands.hpp"
#include "cli/output.hpp"

namespace leapfield {

Command keys_command() {
  return {.name = "keys",
          .summary = "List every key of an input, with its default and meaning",
          .example = "leapfield keys | grep step",
          .execute = [](const Communicator& /*world*/) { print_result(key_reference()); }};
}

}  // namespace leapfield
