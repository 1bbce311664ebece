// leapfield status
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/status_view.hpp"
#include "lattice/input_error.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

struct Arguments {
  std::vector<std::string> runs;
  bool json = false;
};

void show(const Arguments& arguments) {
  std::vector<Status> runs;
  for (const std::filesystem::path& run : find_runs(arguments.runs, Unbegun::included)) {
    if (std::filesystem::is_regular_file(run))
      throw InputError(run.string() + " is a file. Give a run's folder.");
    runs.push_back(read_status(run));
  }
  if (arguments.json) {
    print_json(status_json(runs));
  } else {
    print_result(status_table(runs));
  }
  for (const Status& run : runs) {
    if (run.damage && !run.provenance) throw std::runtime_error(*run.damage);
    if (run.damage) print_warning(*run.damage);
  }
}

}  // namespace

Command status_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {
      .name = "status",
      .summary = "Show the progress and health of runs, also while they are going",
      .example = "leapfield status runs/scan",
      .options = {{"RUN", &arguments->runs, "Runs, or folders that hold them"}, json_option(arguments->json)},
      .execute = [arguments](const Communicator& world) { on_root(world, [&] { show(*arguments); }); }};
}

}  // namespace leapfield
