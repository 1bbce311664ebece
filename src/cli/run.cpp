// leapfield run
#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/status_view.hpp"
#include "cli/study_options.hpp"
#include "input/duration.hpp"
#include "lattice/input_error.hpp"
#include "run/placement.hpp"
#include "run/study_runner.hpp"

namespace leapfield {
namespace {

struct Arguments {
  StudyOptions study;
  Index part = 1;
  Index parts = 1;
  bool json = false;
};

/// Job scripts requeue on "paused" alone.
const char* outcome_of(const SessionResult& result) {
  if (result.stop == Stop::none) return "complete";
  if (result.stop == Stop::stop_file || result.stop == Stop::termination) return "stopped";
  return result.made > 0 ? "paused" : "stalled";
}

void print_summary(const Study& study, SessionResult result, bool as_json) {
  std::vector<Status> runs;
  runs.reserve(study.points.size());
  for (const Input& input : study.points) runs.push_back(read_status(*input.run.output));
  // Time may have run out while finished runs were being looked at.
  const auto is_done = [&](const Status& run) {
    return run.is_complete() && run.made() >= study.points.front().run.trajectories;
  };
  if (std::ranges::all_of(runs, is_done)) result.stop = Stop::none;
  if (result.stop == Stop::walltime && result.made == 0)
    print_warning("run.walltime left no time for a trajectory.");
  if (as_json) {
    Json json = status_json(runs);
    json["outcome"] = outcome_of(result);
    json["stopped_by"] = result.stop == Stop::none ? Json() : Json(describe(result.stop));
    json["made"] = result.made;
    json["seconds"] = seconds_since_start();
    return print_json(json);
  }
  const std::string next =
      result.stop == Stop::none
          ? fmt::format("`leapfield analyze` or `leapfield measure` on {} gives the observables.",
                        study.output.string())
          : fmt::format("Stopped by {}. The same command resumes{}.", describe(result.stop),
                        result.stop == Stop::stop_file ? ", once that file is removed" : "");
  print_result(fmt::format("{}\nMade {} trajectories, warm-up included, in {}.\n{}\n", status_table(runs),
                           result.made, readable_duration(seconds_since_start()), next));
}

void execute(const Arguments& arguments, const Communicator& world) {
  const Study whole = arguments.study.read(world);
  if (arguments.part < 1 || arguments.part > std::min(arguments.parts, std::ssize(whole.points))) {
    throw InputError(fmt::format("--part must be from 1 to --parts, and the input has only {} runs.",
                                 whole.points.size()));
  }
  const Study study = part_of(whole, arguments.part, std::min(arguments.parts, std::ssize(whole.points)));
  const SessionResult result = run_study(study, whole, world, [&](const Provenance& run) {
    if (study.is_scan || arguments.json) return;
    const Request& request = run.input.request;
    const std::string how = request.given_step() || request.warmup == 0
                                ? "The step size was not tuned"
                                : fmt::format("Tuned for an acceptance of {:.2f}", run.target_acceptance);
    print_result(
        fmt::format("# {}. These tables can be pasted into another input.\n{}\n", how, to_toml(*run.recipe)));
  });
  if (world.is_root()) print_summary(study, result, arguments.json);
}

}  // namespace

Command run_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {.name = "run",
          .summary = "Warm up, tune, sample and store. The same command again resumes",
          .example = "mpirun -n 2 leapfield run input/quickstart.toml --set run.trajectories=1e5",
          .options = arguments->study.with({
              {"--part", &arguments->part, "Of a scan, make only the runs K, K + PARTS, ...", "K"},
              {"--parts", &arguments->parts, "The number of jobs that share the scan", "PARTS"},
              json_option(arguments->json),
          }),
          .execute = [arguments](const Communicator& world) { execute(*arguments, world); }};
}

}  // namespace leapfield
