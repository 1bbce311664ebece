// What makes two inputs ask for the same chain.
#pragma once

#include "input/input.hpp"
#include "lattice/random.hpp"

namespace leapfield {

struct Change {
  std::string key;
  std::string stored;
  std::string asked;
};

/// The first key by which `input` asks for another chain than the stored one.
std::optional<Change> first_change(const Input& stored, const Input& input);

/// A hash of seed, replica, lattice, action and start. `start` is "cold", "hot" or a field's checksum.
RandomKey random_key(const Input& input, const std::string& start);

}  // namespace leapfield
