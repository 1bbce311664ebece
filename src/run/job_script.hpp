// Writing a batch script from a template.
#pragma once

#include "input/input.hpp"

namespace leapfield {

/// What the user asks of the scheduler. Members have the names of the options of `submit`.
struct JobRequest {
  std::string scheduler;  ///< "slurm" or "pbs"
  Index nodes = 1;
  std::optional<Index> ranks;  ///< in all; one a node if left out
  Index threads = 1;
  Index jobs = 1000;  ///< in the array of a scan, at most
  std::string time;
  std::string partition;
  std::string account;
  std::string launcher;            ///< shell code
  std::vector<std::string> setup;  ///< shell code
  std::string template_file;

  /// Throws InputError if they are out of range.
  int total_ranks() const;
};

struct Job {
  std::filesystem::path script;  ///< where it is to be kept; the logs go beside it
  std::string text;
  Index parts;  ///< jobs in the array
};

/// `input` and `overrides` are what `study` was read from. Writes nothing. Throws InputError.
Job make_job(const JobRequest& request, const Study& study, const std::filesystem::path& input,
             const std::vector<std::string>& overrides);

/// One word that bash reads as exactly this text, on one line.
std::string shell_word(const std::string& text);

}  // namespace leapfield
