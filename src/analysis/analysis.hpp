// All that `analyze` finds in the histories of some runs.
#pragma once

#include "analysis/histories.hpp"
#include "analysis/scan.hpp"

namespace leapfield {

struct Analysis {
  std::vector<EnsembleResult> ensembles;  ///< one for each group
  std::vector<Scan> scans;
};

Analysis analyse_histories(std::span<const HistoryGroup> groups, const ScanRequest& request);

}  // namespace leapfield
