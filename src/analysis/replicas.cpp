// Sorting what the user names into ensembles, each of independent chains with one physics.
#include "analysis/replicas.hpp"

#include <fmt/format.h>

#include <map>

#include "lattice/input_error.hpp"
#include "storage/run_folder.hpp"

namespace leapfield {

std::vector<std::filesystem::path> distinct_runs(const std::vector<std::string>& paths) {
  std::vector<std::filesystem::path> runs = find_runs(paths);
  std::map<std::filesystem::path, std::string> seen;
  for (const std::string& path : paths) {
    const auto [earlier, is_new] = seen.emplace(std::filesystem::canonical(path), path);
    if (!is_new) refuse_shared_stream(earlier->second, path);
  }
  return runs;
}

Physics physics_of(const Input& input) { return {input.size, input.action}; }

void refuse_shared_stream(const std::filesystem::path& first, const std::filesystem::path& second) {
  throw InputError(
      fmt::format("{} and {} share a random stream, so they are not independent and would make the errors "
                  "too small. Leave one out; replicas need different values of run.seed or run.replica.",
                  first.string(), second.string()));
}

}  // namespace leapfield
