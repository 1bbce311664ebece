// The histories of the runs that the user names, as ensembles.
#include "analysis/histories.hpp"

#include <fmt/format.h>

#include <map>

#include "lattice/input_error.hpp"

namespace leapfield {
namespace {

/// Calls `use(values of one row)` for each selected row of a column of reals.
template <class Use>
void for_each_selected(const History& history, std::string_view name, const Rows& rows, const Use& use) {
  Index next = 0;
  history.stream_as<double>(column_named(name), Phase::production,
                            [&](Range batch, std::span<const double> values) {
                              const std::size_t width = values.size() / batch.size();
                              for (; next < rows.count && rows[next] < batch.end; ++next) {
                                use(values.subspan((rows[next] - batch.begin) * width, width));
                              }
                            });
}

}  // namespace

std::vector<double> SelectedHistory::column(const History& history, std::string_view name) const {
  std::vector<double> values = history.column(name);
  const Index width = column_named(name).per_component ? physics.action.components : 1;
  for (Index i = 0; i < rows.count * width; ++i) values[i] = values.at(rows[i / width] * width + i % width);
  values.resize(rows.count * width);
  return values;
}

std::vector<HistoryGroup> find_histories(const std::vector<std::string>& paths, const Selection& selection,
                                         std::vector<std::string>& warnings) {
  selection.check();
  std::vector<SelectedHistory> found;
  std::map<RandomKey, std::filesystem::path> streams;
  std::string reason;
  for (const std::filesystem::path& path : distinct_runs(paths)) {
    const History history(path);
    const Rows rows = selection.among(history.rows());
    if (rows.count == 0) {
      reason = history.rows() == 0
                   ? fmt::format("{} has no trajectories after its warm-up yet.", path.string())
                   : fmt::format("{} has {} trajectories, and none from --first to --last.", path.string(),
                                 history.rows());
      warnings.push_back(reason + " It is left out.");
      continue;
    }
    const auto [earlier, is_new] = streams.emplace(history.provenance().key, path);
    if (!is_new) refuse_shared_stream(earlier->second, path);
    found.push_back({path, physics_of(history.provenance().input), history.provenance().key, rows});
  }
  if (found.empty()) throw InputError(reason);
  return group_by_physics(std::move(found));
}

Samples read_samples(const HistoryGroup& group) {
  Samples sample{group.front().physics};
  Ensemble ensemble{.spacing = static_cast<double>(group.front().rows.stride)};
  SummarySeries& series = sample.series;
  Index total = 0;
  for (const SelectedHistory& replica : group) total += replica.rows.count;
  for (std::vector<double>* column : {&series.m0, &series.m2}) column->reserve(total);

  for (const SelectedHistory& replica : group) {
    const History history(replica.path);
    const auto append = [&](std::string_view name, std::vector<double>& column) {
      column.reserve(total);
      for_each_selected(history, name, replica.rows,
                        [&](std::span<const double> row) { column.push_back(row[0]); });
    };
    append("action", series.action);
    append("phi2", series.phi2);
    append("gradient2", series.gradient2);
    append("lowest_mode", series.lowest_mode);
    for_each_selected(history, "magnetization", replica.rows,
                      [&](std::span<const double> row) { series.add_magnetization(row); });
    sample.sources.push_back(replica.path.string());
    ensemble.replicas.push_back(replica.rows.count);
    if (history.rows() <= replica.rows[replica.rows.count - 1])
      throw FileError(history.path(), "it was cut while being read");
  }
  sample.ensemble = std::make_shared<Ensemble>(std::move(ensemble));
  return sample;
}

}  // namespace leapfield
