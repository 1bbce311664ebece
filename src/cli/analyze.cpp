// leapfield analyze
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/result_json.hpp"
#include "cli/result_options.hpp"
#include "report/tables.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

struct AnalyzeOptions {
  std::vector<std::string> runs;
  Selection selection;
  ScanRequest scan;
  std::vector<std::string> couplings;
  bool json = false;
};

void analyze(AnalyzeOptions& options) {
  for (const std::string& list : options.couplings) {
    std::ranges::copy(numbers_in(list, "--at", "one or more numbers"),
                      std::back_inserter(options.scan.couplings));
  }
  std::vector<std::string> warnings;
  const Analysis analysis =
      analyse_histories(find_histories(options.runs, options.selection, warnings), options.scan);

  const bool several = analysis.ensembles.size() > 1;
  print_warnings(warnings);
  for (const EnsembleResult& result : analysis.ensembles)
    print_warnings(result.warnings, several ? describe(result.physics) : "");
  for (const Scan& scan : analysis.scans) print_warnings(scan.warnings);
  if (options.json) return print_as_json(analysis, warnings);

  print_result(to_text({several ? ensemble_table(analysis.ensembles)
                                : observable_table(analysis.ensembles.front(), "trajectories")}));
  for (const Scan& scan : analysis.scans) {
    const Tables tables = scan_tables(scan);
    if (!tables.empty()) print_result("\n" + scan.title() + "\n\n" + to_text(tables));
  }
}

}  // namespace

Command analyze_command() {
  const auto options = std::make_shared<AnalyzeOptions>();
  return {.name = "analyze",
          .summary = "Observables from the history of every trajectory; for a scan, peaks and crossings too",
          .example = "leapfield analyze runs/critical --at 0.1922",
          .options =
              with_selection({{"RUN", &options->runs,
                               "Runs, or folders of runs. Those with the same physics combine as replicas"},
                              json_option(options->json),
                              {"--at", &options->couplings,
                               "Reweight to these values of the coupling; may be repeated", "X[,Y...]"},
                              reweight_option(options->scan)},
                             options->selection),
          .execute = [options](const Communicator& world) { on_root(world, [&] { analyze(*options); }); }};
}

}  // namespace leapfield
