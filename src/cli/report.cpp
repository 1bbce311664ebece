// leapfield report
#include "report/report.hpp"

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/result_options.hpp"
#include "lattice/input_error.hpp"
#include "report/output_file.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

struct ReportOptions {
  std::vector<std::string> runs;
  Selection selection;
  ScanRequest scan;
  std::string output;
  std::string figures;
};

void report(const ReportOptions& options, const Communicator& world) {
  check_destination(options.output, options.runs, "--output");
  if (std::filesystem::exists(options.figures) && !std::filesystem::is_directory(options.figures)) {
    throw InputError("--figures: " + options.figures + " is a file. Give a folder.");
  }
  const Page page = compose_report(options.runs, options.selection, options.scan, world);
  on_root(world, [&] { write_page(page, options.output, options.figures); });
  print_result("Wrote " + options.output + "\n");
}

}  // namespace

Command report_command() {
  const auto options = std::make_shared<ReportOptions>();
  return {.name = "report",
          .summary = "One self-contained page of plots and tables, drawn by gnuplot",
          .example = "leapfield report runs/example --output example.html --figures figures",
          .options = with_selection(
              {{"RUN", &options->runs, "Runs, or folders of runs"},
               {.name = "--output",
                .target = &options->output,
                .help = "The page",
                .placeholder = "FILE.html",
                .is_required = true},
               {"--figures", &options->figures,
                "Also keep each figure here, as SVG and as a gnuplot script with its data", "DIR"},
               reweight_option(options->scan)},
              options->selection),
          .execute = [options](const Communicator& world) { report(*options, world); }};
}

}  // namespace leapfield
