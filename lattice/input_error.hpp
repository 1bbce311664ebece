// The one exception that means "the user must change something".
#pragma once

#include <stdexcept>

namespace leapfield {

/// Bad input or usage: exit status 2. The message names the key and the fix. Every rank must throw it
/// together. Any other exception is a failure: exit status 1.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace leapfield
