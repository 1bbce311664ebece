#include "run/scheduler.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <utility>

#include "storage/file_error.hpp"

namespace leapfield {
namespace {

/// The job inherits the environment, so it must be the user's: what MPI has added would break the job's own.
std::vector<std::string> users_environment() {
  std::vector<std::string> entries;
  std::ifstream original("/proc/self/environ");
  for (std::string entry; std::getline(original, entry, '\0');) entries.push_back(entry);
  const auto has = [&](const char* start) {
    return std::ranges::any_of(entries, [&](const std::string& entry) { return entry.starts_with(start); });
  };
  if (!has("PMIX_RANK=") && !has("PMI_RANK=")) return entries;
  std::erase_if(entries, [](const std::string& entry) {
    return entry.starts_with("PMI") || (entry.starts_with("OMPI_") && !entry.starts_with("OMPI_ALLOW"));
  });
  return entries;
}

}  // namespace

std::string submit_job(const Job& job, const std::string& scheduler) {
  std::filesystem::create_directories(job.script.parent_path());
  std::ofstream script(job.script);
  script << job.text;
  script.close();
  if (!script) throw FileError(job.script, "cannot write the job script");

  const char* program = scheduler == "slurm" ? "sbatch" : "qsub";
  const std::string command =
      fmt::format("cd -- \"$LEAPFIELD_JOB_FOLDER\" && {} {}", program, job.script.filename().string());
  std::vector<std::string> entries = users_environment();
  entries.push_back("LEAPFIELD_JOB_FOLDER=" + job.script.parent_path().string());
  std::vector<char*> pointers(entries.size() + 1);
  std::ranges::transform(entries, pointers.begin(), [](std::string& entry) { return entry.data(); });
  char** const ours = std::exchange(environ, pointers.data());
  std::FILE* pipe = popen(command.c_str(), "r");
  environ = ours;

  std::string reply;
  std::array<char, 256> line{};
  while (pipe != nullptr && std::fgets(line.data(), line.size(), pipe) != nullptr) reply += line.data();
  if (pipe == nullptr || pclose(pipe) != 0) {
    throw std::runtime_error(
        fmt::format("{} did not take the job. Its script is {}.", program, job.script.string()));
  }
  return reply;
}

}  // namespace leapfield
