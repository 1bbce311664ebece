// leapfield export
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/result_options.hpp"
#include "report/exports.hpp"
#include "report/output_file.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

struct ExportOptions {
  std::vector<std::string> runs;
  Selection selection;
  std::string format;
  std::string output;
};

void export_runs(const ExportOptions& options) {
  check_destination(options.output, options.runs, "--output");
  if (options.format == "xdmf") check_destination(xdmf_companion(options.output), options.runs, "--output");
  std::vector<std::string> warnings;
  if (options.format == "csv" || options.format == "pyerrors") {
    const std::vector<HistoryGroup> groups = find_histories(options.runs, options.selection, warnings);
    (options.format == "csv" ? export_csv : export_pyerrors)(groups, options.output);
  } else {
    std::vector<SavedEnsemble> ensembles =
        require_saved(options.runs, options.selection, std::nullopt, Communicator::self(), warnings);
    (options.format == "hdf5" ? export_hdf5 : export_xdmf)(ensembles, options.output);
  }
  if (options.format == "pyerrors" && !options.output.ends_with(".json.gz")) {
    warnings.emplace_back("pyerrors loads only files whose names end in .json.gz.");
  }
  print_warnings(warnings);
  print_result("Wrote " + options.output + "\n");
}

}  // namespace

Command export_command() {
  const auto options = std::make_shared<ExportOptions>();
  return {
      .name = "export",
      .summary = "Hand histories (csv, pyerrors) or configurations (hdf5, xdmf) to other tools",
      .example = "leapfield export runs/example --format pyerrors --output example.json.gz",
      .options = with_selection(
          {{"RUN", &options->runs, "Runs, or folders of runs"},
           {"--format", &options->format, "What to write", "", {"csv", "pyerrors", "hdf5", "xdmf"}, true},
           {.name = "--output",
            .target = &options->output,
            .help = "The file",
            .placeholder = "PATH",
            .is_required = true}},
          options->selection),
      .execute = [options](const Communicator& world) { on_root(world, [&] { export_runs(*options); }); }};
}

}  // namespace leapfield
