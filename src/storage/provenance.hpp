// What every file of a run says about that run, so that it stands alone.
#pragma once

#include "input/input.hpp"
#include "lattice/random.hpp"
#include "storage/hdf5.hpp"

namespace leapfield {

inline constexpr Index kFormatVersion = 1;

struct Provenance {
  Input input;
  RandomKey key = 0;             ///< Runs with one key are not independent.
  std::string origin;            ///< "cold", "hot", or which field of which file the chain started from
  std::optional<Recipe> recipe;  ///< once the warm-up has ended
  double target_acceptance = 0;  ///< if there is a recipe
};

const char* program_version();

/// Throws FileError if leapfield did not write the file, or wrote it in a later format.
Provenance read_provenance(const h5::File& file);
void write_provenance(h5::File& file, const Provenance& provenance);

}  // namespace leapfield
