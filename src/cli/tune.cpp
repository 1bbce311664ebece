// leapfield tune
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/result_json.hpp"
#include "cli/result_options.hpp"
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
}

}  // namespace

Command tune_command() {
  const auto options = std::make_shared<TuneOptions>();
  return {.name = "tune",
          .summary = "Judge a run's step size by its history of dH, and recommend one",
          .example = "leapfield tune runs/example --size 64x64 --target 0.8",
          .options = with_selection(
              {{"RUN", &options->source, "A run"},
               json_option(options->json),
               {"--target", &options->target,
                "The acceptance to aim for; left out, the run's own target, or 0.8", "P"},
               {"--size", &options->size, "Recommend for this lattice instead of the run's", "L0xL1..."}},
              options->selection),
          .execute = [options](const Communicator& world) { on_root(world, [&] { tune_run(*options); }); }};
}

}  // namespace leapfield
