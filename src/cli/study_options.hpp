// The options by which `run`, `check` and `submit` name a study.
#pragma once

#include "cli/command.hpp"
#include "input/input.hpp"
#include "input/value.hpp"
#include "lattice/input_error.hpp"
#include "run/adoption.hpp"
#include "storage/run_folder.hpp"

namespace leapfield {

struct StudyOptions {
  std::string input;
  std::string output;
  std::vector<std::string> overrides;

  /// These options, then a command's own.
  std::vector<Option> with(std::vector<Option> own) {
    own.insert(own.begin(), {{"INPUT", &input, "A TOML file"},
                             {"--output", &output, "The run's folder, instead of run.output", "DIR"},
                             set_option(overrides)});
    return own;
  }

  /// Collective.
  Study read(const Communicator& ranks = Communicator::self()) const {
    if (RunFolder{input}.has_checkpoint())
      throw InputError(input + " is a run. Give its input, a TOML file: the same command resumes it.");
    std::vector<std::string> all = overrides;
    if (!output.empty()) all.push_back("run.output=" + to_toml(Value{output}));
    Study study = read_study(input, all);
    adopt_earlier_runs(study, ranks);
    return study;
  }
};

}  // namespace leapfield
