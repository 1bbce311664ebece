#include "run/adoption.hpp"

#include <map>
#include <set>

#include "run/identity.hpp"
#include "run/status.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

namespace fs = std::filesystem;

/// The same for two inputs of one lattice, action and replica.
RandomKey point_of(Input input) {
  input.run.seed = 0;
  return random_key(input, "");
}

std::vector<fs::path> choose_folders(const Study& study) {
  std::vector<fs::path> folders;
  folders.reserve(study.points.size());
  for (const Input& input : study.points) folders.emplace_back(*input.run.output);
  if (!fs::is_directory(study.output)) return folders;

  std::set<fs::path> others{fs::directory_iterator(study.output), fs::directory_iterator()};
  others.insert(study.output);
  for (const fs::path& folder : folders) others.erase(folder);
  std::multimap<RandomKey, Status> earlier;
  for (const fs::path& folder : others) {
    const Status run = read_status(folder);
    if (run.provenance) earlier.emplace(point_of(run.provenance->input), run);
  }
  for (std::size_t i = 0; i < folders.size(); ++i) {
    for (auto [run, end] = earlier.equal_range(point_of(study.points[i])); run != end; ++run) {
      const bool is_same = !first_change(run->second.provenance->input, study.points[i]);
      if (is_same && !RunFolder{folders[i]}.holds_run()) folders[i] = run->second.path;
    }
  }
  return folders;
}

}  // namespace

void adopt_earlier_runs(Study& study, const Communicator& ranks) {
  if (!study.is_scan) return;
  const std::vector<fs::path> folders = paths_from_root(ranks, [&] { return choose_folders(study); });
  for (std::size_t i = 0; i < folders.size(); ++i) study.points[i].run.output = folders[i].string();
}

}  // namespace leapfield
