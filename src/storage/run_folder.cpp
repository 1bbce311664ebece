#include "storage/run_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "input/input.hpp"
#include "lattice/input_error.hpp"
#include "storage/descriptor.hpp"
#include "storage/file_error.hpp"

namespace leapfield {
namespace {

namespace fs = std::filesystem;

/// Leaves out hidden entries, such as what rsync has half copied.
std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  if (!fs::is_directory(folder)) return entries;
  for (const fs::path& entry :
       fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    if (!entry.filename().string().starts_with('.')) entries.push_back(entry);
  }
  std::ranges::sort(
      entries, [](const fs::path& a, const fs::path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return entries;
}

/// Returns whether there is a run in `folder`, even one already `seen`.
bool collect_runs(const fs::path& folder, Unbegun unbegun, std::set<fs::path>& seen,
                  std::vector<fs::path>& runs) {
  if (!seen.insert(fs::canonical(folder)).second) return true;
  bool found = !fs::is_directory(folder) || RunFolder{folder}.holds_run() ||
               (unbegun == Unbegun::included && fs::exists(RunFolder{folder}.lock()));
  if (found) runs.push_back(folder);
  for (const fs::path& entry : entries_of(folder)) {
    if (entry.filename() == "configurations" || !fs::is_directory(entry)) continue;
    found = collect_runs(entry, unbegun, seen, runs) || found;
  }
  return found;
}

std::string why_no_run(const fs::path& folder) {
  std::set<fs::path> seen;
  std::vector<fs::path> queued;
  if (collect_runs(folder, Unbegun::included, seen, queued))
    return "its job has not begun yet. `leapfield status` follows it.";
  const auto is_hdf5 = [](const fs::path& file) { return file.extension() == ".h5"; };
  if (std::ranges::any_of(entries_of(folder), is_hdf5))
    return fmt::format("this is no run's folder. Name its files, as in {}.", (folder / "*.h5").string());
  return "there is no run in this folder. Give the output of `leapfield run`.";
}

}  // namespace

fs::path RunFolder::configuration_file(Index first_trajectory) const {
  return configurations() / fmt::format("{:013}.h5", first_trajectory);
}

std::vector<fs::path> RunFolder::configuration_files() const {
  std::vector<fs::path> files = entries_of(configurations());
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".h5"; });
  std::ranges::sort(files);
  return files;
}

void RunFolder::reserve() const {
  std::error_code error;
  if (fs::exists(lock(), error)) return;
  fs::create_directories(path, error);
  if (error) throw FileError(path, "cannot make this folder: " + error.message());
  const Descriptor mark(lock(), O_WRONLY | O_CREAT);
}

bool RunFolder::has_checkpoint() const {
  return fs::exists(checkpoint()) || fs::exists(previous_checkpoint());
}

bool RunFolder::holds_run() const {
  return has_checkpoint() || fs::exists(history()) || !configuration_files().empty();
}

std::vector<fs::path> find_runs(const std::vector<std::string>& paths, Unbegun unbegun) {
  std::set<fs::path> seen;
  std::vector<fs::path> runs;
  for (const std::string& path : paths) {
    if (!fs::exists(path)) throw InputError(path + ": there is no such file or folder.");
    if (fs::path(path).extension() == ".toml" && !fs::is_directory(path)) {
      throw InputError(
          fmt::format("{} is an input. Give its run's folder, {}.", path, read_study(path).output.string()));
    }
    if (!collect_runs(path, unbegun, seen, runs)) throw InputError(path + ": " + why_no_run(path));
  }
  return runs;
}

}  // namespace leapfield
