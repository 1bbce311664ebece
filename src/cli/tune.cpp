// leapfield tune
#include <filesystem>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/result_json.hpp"
#include "cli/result_options.hpp"
#include "cli/tune_input.hpp"
#include "lattice/input_error.hpp"
#include "report/tables.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

struct TuneOptions {
  std::string source;
  Selection selection;
  std::optional<double> target;
  std::string size;
  std::vector<std::string> overrides;
  std::optional<Index> trajectories;
  bool json = false;
};

void tune_run(const TuneOptions& options) {
  StepRequest request{options.target};
  if (!options.size.empty())
    request.size = counts_in(options.size, 2, "--size", "extents of at least 2, such as 64x64");
  std::vector<std::string> left_out;
  const std::vector<HistoryGroup> groups = find_histories({options.source}, options.selection, left_out);
  if (groups.size() > 1 || groups.front().size() > 1 || !left_out.empty()) {
    throw InputError(options.source + " holds several runs, each with its own step size. Give one, such as " +
                     groups[0][0].path.string() + ".");
  }
  const StepAdvice advice = advise_step(groups.front().front(), request);
  print_warnings(advice.warnings);
  if (options.json) return print_as_json(advice);
  print_result(to_text(step_tables(advice)) + "\n");
  for (const std::string& remark : advice.remarks) print_result(remark + "\n");
  if (advice.recommended_recipe() == advice.recipe) return;
  print_result(
      "The step size holds only with these settings. Put them into the input, and give a new "
      "run.output:\n\n" +
      to_toml(advice.recommended_recipe()));
}

void tune(const TuneOptions& options, const Communicator& world) {
  const std::filesystem::path source = options.source;
  if (std::filesystem::is_directory(source) || source.extension() == ".h5") {
    if (!options.overrides.empty() || options.trajectories) {
      throw InputError("--set and --trajectories are for the pilot runs of an input, but " + options.source +
                       " is a run.");
    }
    return on_root(world, [&] { tune_run(options); });
  }
  Input input = read_input(source, options.overrides);
  if (options.target || !options.size.empty()) {
    throw InputError(
        "--target and --size are for a run. The pilots of an input try several acceptances, and --set "
        "lattice.size=[...] changes their lattice.");
  }
  constexpr Index kFewest = 50;
  if (options.trajectories && *options.trajectories < kFewest)
    throw InputError("--trajectories must be at least 50, or a pilot says nothing.");
  tune_input(std::move(input), options.trajectories.value_or(200), options.json, world);
}

}  // namespace

Command tune_command() {
  const auto options = std::make_shared<TuneOptions>();
  return {.name = "tune",
          .summary = "Recommend a step size, from a run's history of dH or from pilot runs of an input",
          .example = "leapfield tune runs/example --size 64x64 --target 0.8",
          .options = with_selection(
              {{"RUN_OR_INPUT", &options->source, "A run, or a TOML file"},
               set_option(options->overrides),
               {"--trajectories", &options->trajectories, "In each pilot of an input; left out, 200", "N"},
               json_option(options->json),
               {"--target", &options->target,
                "The acceptance to aim for; left out, the run's own target, or 0.8", "P"},
               {"--size", &options->size, "Recommend for this lattice instead of the run's", "L0xL1..."}},
              options->selection),
          .execute = [options](const Communicator& world) { tune(*options, world); }};
}

}  // namespace leapfield
