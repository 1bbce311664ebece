// leapfield verify
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "run/verification.hpp"
#include "storage/run_folder.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

struct Arguments {
  std::vector<std::string> runs;
  bool json = false;
};

void verify(const Arguments& arguments, const Communicator& world) {
  Json runs = Json::array();
  std::vector<std::string> problems;
  for (const std::filesystem::path& run : paths_from_root(world, [&] { return find_runs(arguments.runs); })) {
    const Verdict verdict = verify_run(run, world);
    problems.insert(problems.end(), verdict.problems.begin(), verdict.problems.end());
    Json& json = runs.emplace_back();
    json["run"] = run.string();
    json["ok"] = verdict.problems.empty();
    json["trajectories"] = verdict.trajectories;
    json["configurations"] = verdict.configurations;
    json["actions_compared"] = verdict.compared;
    json["problems"] = verdict.problems;
    if (arguments.json) continue;
    print_result(
        fmt::format("{}: {}. Checked {} trajectories and {} configurations, and compared {} actions.\n",
                    run.string(), verdict.problems.empty() ? "ok" : "DAMAGED", verdict.trajectories,
                    verdict.configurations, verdict.compared));
  }
  if (arguments.json) print_json({{"ok", problems.empty()}, {"runs", runs}});
  on_root(world, [&] {
    if (!problems.empty()) throw std::runtime_error(fmt::format("{}", fmt::join(problems, "\nleapfield: ")));
  });
}

}  // namespace

Command verify_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {.name = "verify",
          .summary = "Check all checksums, and each configuration's action against the history",
          .example = "leapfield verify runs/scan",
          .options = {{"RUN", &arguments->runs, "Runs, folders that hold them, or single files"},
                      json_option(arguments->json)},
          .execute = [arguments](const Communicator& world) { verify(*arguments, world); }};
}

}  // namespace leapfield
