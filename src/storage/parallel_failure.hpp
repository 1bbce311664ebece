// Failed MPI-IO writes, kept from HDF5.
//
// When a rank's write fails inside a collective call of HDF5, that rank skips the rest of the call's
// messages, and all ranks wait for ever. So HDF5 is told that the write succeeded, and the failure is raised
// afterwards.
#pragma once

#include <optional>
#include <string>

namespace leapfield {

/// The cause of this rank's first failed write since the last call, if any.
std::optional<std::string> take_parallel_failure();

}  // namespace leapfield
