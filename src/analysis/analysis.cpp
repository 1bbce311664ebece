// All that `analyze` finds in the histories of some runs.
#include "analysis/analysis.hpp"

namespace leapfield {

Analysis analyse_histories(std::span<const HistoryGroup> groups, const ScanRequest& request) {
  Analysis analysis;
  std::vector<Samples> samples;
  for (const HistoryGroup& group : groups) {
    const Samples& sample = samples.emplace_back(read_samples(group));
    analysis.ensembles.push_back(result_of(sample, observables_of(sample)));
  }
  analysis.scans = analyse_scans(samples, analysis.ensembles, request);
  return analysis;
}

}  // namespace leapfield
