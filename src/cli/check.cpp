// leapfield check
#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/study_options.hpp"
#include "run/placement.hpp"
#include "run/preflight.hpp"
#include "run/resources.hpp"
#include "run/start.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

struct Arguments {
  StudyOptions study;
  std::optional<Index> ranks;
  bool json = false;
};

/// What one run needs.
struct Needs {
  const Input& input;
  std::string formula;
  ProcessGrid grid;
  double memory;
  std::optional<Commit> commit;
};

std::string text_of(const Needs& run) {
  const Input& input = run.input;
  return fmt::format(
      "output   {}{}\nlattice  {}, N = {}\naction   S = Σ_x [ {} ]\ngrid     {}×{} ranks\nmemory   {} a "
      "rank\ndisk     {}\n\n",
      *input.run.output,
      run.commit ? fmt::format(" (resumes after trajectory {})", run.commit->trajectories) : "",
      size_name(input.size), input.action.components, run.formula, run.grid[0], run.grid[1],
      readable_bytes(run.memory), readable_bytes(disk_needed(input)));
}

Json json_of(const Needs& run) {
  Json json = Json::object();
  json["output"] = *run.input.run.output;
  json["size"] = run.input.size;
  json["action"] = run.formula;
  json["grid"] = run.grid;
  json["memory_per_rank"] = run.memory;
  json["disk"] = disk_needed(run.input);
  json["input"] = to_toml(run.input);
  return json;
}

void check(const Arguments& arguments, int launched) {
  const int ranks = checked_ranks(arguments.ranks.value_or(launched));
  const Study study = arguments.study.read();
  std::vector<Needs> runs;
  double disk = 0;
  const std::vector<Placement> placements = place_points(study, ranks);
  for (const Input& input : study.points) {
    const ProcessGrid grid = grid_for(input, placements[runs.size()].ranks);
    runs.push_back(
        {input, make_action(input).formula, grid, memory_per_rank(input, grid), check_output(input)});
    disk += disk_needed(input);
  }
  const std::vector<std::string> warnings = check_study(study, ranks);
  print_warnings(warnings);

  if (arguments.json) {
    Json json = study.is_scan ? Json::object() : json_of(runs.front());
    json["disk"] = disk;
    json["warnings"] = warnings;
    for (const Needs& run : runs) json["runs"].push_back(json_of(run));
    return print_json(json);
  }
  for (const Needs& run : runs) print_result(text_of(run));
  print_result(study.is_scan ? fmt::format("The input is valid: {} runs, with {} of disk in all.\n",
                                           runs.size(), readable_bytes(disk))
                             : "The input is valid.\n");
}

}  // namespace

Command check_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {
      .name = "check",
      .summary = "Validate an input, and show its action, process grid, memory and disk",
      .example = "leapfield check input/cluster.toml --ranks 512",
      .options = arguments->study.with({{"--ranks", &arguments->ranks, "The ranks that it will run on", "N"},
                                        json_option(arguments->json)}),
      .execute = [arguments](const Communicator& world) {
        on_root(world, [&] { check(*arguments, world.size()); });
      }};
}

}  // namespace leapfield
