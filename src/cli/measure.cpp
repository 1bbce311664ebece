// leapfield measure
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/result_json.hpp"
#include "cli/result_options.hpp"
#include "lattice/input_error.hpp"
#include "report/exports.hpp"
#include "report/output_file.hpp"
#include "report/tables.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

struct MeasureOptions {
  std::vector<std::string> sources;
  Selection selection;
  std::string input;
  std::vector<std::string> overrides;
  std::string dataset;
  std::string component_axis;
  std::string fit_range;
  std::string phase = "auto";
  std::string save;
  StreamOptions stream;
  bool json = false;
};

std::optional<ForeignFormat> foreign_format(const MeasureOptions& options) {
  if (options.input.empty()) {
    if (options.dataset.empty() && options.component_axis.empty() && options.overrides.empty())
      return std::nullopt;
    throw InputError(
        "--dataset, --component-axis and --set describe another program's array, whose lattice and action "
        "must be given with --input INPUT.");
  }
  ForeignFormat format{physics_of(read_input(options.input, options.overrides)), options.dataset};
  if (!options.component_axis.empty())
    format.axis = options.component_axis == "first" ? ComponentAxis::first : ComponentAxis::last;
  return format;
}

FitOptions fit_options(const MeasureOptions& options, std::span<const SavedEnsemble> ensembles) {
  FitOptions fit;
  if (options.phase != "auto") fit.ordered = options.phase == "ordered";
  if (options.fit_range.empty()) return fit;
  const std::vector<Index> ends = counts_in(options.fit_range, 0, "--fit-range", "two times, such as 2:8");
  if (ends.size() != 2 || ends[0] >= ends[1])
    throw InputError("--fit-range must be two ascending times, such as 2:8.");
  for (const SavedEnsemble& saved : ensembles) {
    if (const Index half = saved.physics().size[0] / 2; ends[0] >= half) {
      throw InputError("--fit-range must start before t = " + std::to_string(half) +
                       ", from where the correlator repeats itself.");
    }
  }
  fit.times = Range{ends[0], ends[1] + 1};
  return fit;
}

void print_tables(std::span<const Measurement> measurements) {
  if (measurements.size() == 1) {
    const Measurement& only = measurements.front();
    return print_result(to_text({observable_table(only.result, "configurations"),
                                 correlator_table(only.lightest()), mass_table(only)}));
  }
  std::vector<EnsembleResult> results;
  std::vector<Estimate> masses;
  for (const Measurement& measurement : measurements) {
    results.push_back(measurement.result);
    masses.push_back(measurement.lightest().fit.mass);
  }
  print_result(to_text({ensemble_table(results, masses)}));
}

void measure(MeasureOptions& options, const Communicator& world) {
  options.stream.unbinned = !options.save.empty();
  if (!options.save.empty()) check_destination(options.save, options.sources, "--save");
  std::vector<std::string> warnings;
  std::vector<SavedEnsemble> ensembles =
      require_saved(options.sources, options.selection, foreign_format(options), world, warnings);
  const FitOptions fit = fit_options(options, ensembles);

  std::vector<Measurement> measurements;
  std::vector<FieldTables> to_save;
  for (SavedEnsemble& saved : ensembles) {
    FieldTables tables = measure_fields(saved, options.stream, world);
    on_root(world, [&] { measurements.push_back(analyse_fields(saved, tables, fit)); });
    if (!options.save.empty()) to_save.push_back(std::move(tables));
  }

  on_root(world, [&] {
    print_warnings(warnings);
    for (const Measurement& measurement : measurements) {
      print_warnings(measurement.result.warnings,
                     measurements.size() > 1 ? describe(measurement.result.physics) : "");
    }
    options.json ? print_as_json(measurements, warnings) : print_tables(measurements);
    if (!options.save.empty()) save_tables(ensembles, to_save, options.save);
  });
}

}  // namespace

Command measure_command() {
  const auto options = std::make_shared<MeasureOptions>();
  return {
      .name = "measure",
      .summary = "Observables, correlators and masses from saved configurations",
      .example =
          "mpirun -n 4 leapfield measure runs/example\n  leapfield measure theirs.h5 --input physics.toml "
          "--dataset cfgs",
      .options = with_selection(
          {{"SOURCE", &options->sources,
            "Runs, folders of runs, their configuration files, or with --input any HDF5 files"},
           json_option(options->json),
           {"--input", &options->input, "The lattice and action of another program's array", "INPUT"},
           set_option(options->overrides),
           {"--dataset", &options->dataset, "That array's name; left out, the only one that fits", "NAME"},
           {"--component-axis",
            &options->component_axis,
            "Where its components lie, if its shape does not tell",
            "",
            {"first", "last"}},
           {"--fit-range", &options->fit_range, "The first and last time of the mass fits", "FROM:TO"},
           {"--phase",
            &options->phase,
            "Whether to subtract a condensate; auto lets u4 decide",
            "",
            {"auto", "symmetric", "ordered"}},
           {"--all-momenta", &options->stream.all_momenta, "Add the propagator at every momentum to --json"},
           {"--split", &options->stream.split,
            "Cut each configuration among the ranks, as is done anyway above 64 MB"},
           {"--save", &options->save, "Keep the values of each configuration in an HDF5 file", "FILE"}},
          options->selection),
      .execute = [options](const Communicator& world) { measure(*options, world); }};
}

}  // namespace leapfield
