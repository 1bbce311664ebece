// What the report of some runs says.
#include "report/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "storage/together.hpp"

namespace leapfield {
namespace {

void append(Plots& plots, Plots more) { std::ranges::move(more, std::back_inserter(plots)); }

std::string prefix_of(std::string_view kind, std::size_t index, std::size_t count) {
  return count == 1 ? "" : fmt::format("{}{}_", kind, index + 1);
}

Part run_part(const std::string& prefix, const SelectedHistory& run, bool is_alone) {
  const History history(run.path);
  const StepAdvice advice = advise_step(run, {.may_run_pilot = is_alone});
  Part part{run.path.string(), advice.warnings, advice.remarks, step_tables(advice),
            step_figures(prefix, history, advice)};
  append(part.plots, history_figures(prefix, history));
  return part;
}

Section ensemble_section(const std::string& prefix, const HistoryGroup& group, const EnsembleResult& result,
                         bool is_alone) {
  Section section{describe(result.physics), !is_alone};
  const ActionSettings& action = result.physics.action;
  section.parts.push_back(
      {"Observables from the history",
       result.warnings,
       {"Action density: " + make_action(action, static_cast<int>(result.physics.size.size())).formula},
       {observable_table(result, "trajectories")},
       {autocorrelation_figure(prefix, result, group.front().rows.stride)}});
  for (std::size_t i = 0; i < group.size(); ++i)
    section.parts.push_back(
        run_part(prefix + prefix_of("replica", i, group.size()), group[i], is_alone && i == 0));
  return section;
}

Part configuration_part(const std::string& prefix, const Measurement& measurement, Plot field) {
  Part part{"Saved configurations",
            measurement.result.warnings,
            {},
            {observable_table(measurement.result, "configurations"), mass_table(measurement)},
            measurement_figures(prefix, measurement)};
  part.plots.push_back(std::move(field));
  return part;
}

}  // namespace

Page compose_report(const std::vector<std::string>& paths, const Selection& selection,
                    const ScanRequest& request, const Communicator& world) {
  Page page{fmt::format("{}", fmt::join(paths, ", "))};
  Analysis analysis;
  std::vector<Section> ensembles;
  std::vector<std::string> warnings;
  on_root(world, [&] {
    const std::vector<HistoryGroup> groups = find_histories(paths, selection, warnings);
    analysis = analyse_histories(groups, request);
    for (std::size_t i = 0; i < groups.size(); ++i) {
      ensembles.push_back(ensemble_section(prefix_of("ensemble", i, groups.size()), groups[i],
                                           analysis.ensembles[i], groups.size() == 1));
    }
  });

  // A history file that was named alone has no configurations.
  std::vector<std::string> folders = paths;
  std::erase_if(folders, [](const std::string& path) { return !std::filesystem::is_directory(path); });
  std::vector<std::string> unsaved;
  for (SavedEnsemble& saved : find_saved(folders, selection, std::nullopt, world, unsaved)) {
    const std::size_t i = std::ranges::find(analysis.ensembles, saved.physics(), &EnsembleResult::physics) -
                          analysis.ensembles.begin();
    const std::string prefix = prefix_of("ensemble", i, ensembles.size());
    const FieldTables tables = measure_fields(saved, {}, world);
    Plot field = field_figure(prefix, saved, world);
    on_root(world, [&] {
      if (i < ensembles.size())
        ensembles[i].parts.push_back(
            configuration_part(prefix, analyse_fields(saved, tables, {}), std::move(field)));
    });
  }

  if (ensembles.size() > 1 || !warnings.empty()) {
    page.sections.push_back({"Ensembles", false, {{"", warnings, {}, {ensemble_table(analysis.ensembles)}}}});
  }
  for (std::size_t i = 0; i < analysis.scans.size(); ++i) {
    const Scan& scan = analysis.scans[i];
    const std::string prefix =
        analysis.scans.size() == 1 ? "scan_" : prefix_of("scan", i, analysis.scans.size());
    page.sections.push_back(
        {scan.title(), false, {{"", scan.warnings, {}, scan_tables(scan), scan_figures(prefix, scan)}}});
  }
  std::ranges::move(ensembles, std::back_inserter(page.sections));
  return page;
}

}  // namespace leapfield
