// Checking everything that a run has stored.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lattice/communicator.hpp"

namespace leapfield {

struct Verdict {
  Index trajectories = 0;
  Index configurations = 0;
  /// Configurations whose action was recomputed and compared with the history's.
  Index compared = 0;
  std::vector<std::string> problems;  ///< each names a file and a cause
};

/// Takes a run's folder, or one of its files. Holds one field at a time, shared among the ranks if it is
/// large. Collective; the verdict is that of the root.
Verdict verify_run(const std::filesystem::path& source, const Communicator& world);

}  // namespace leapfield
