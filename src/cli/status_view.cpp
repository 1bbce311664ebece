#include "cli/status_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "input/duration.hpp"

namespace leapfield {
namespace {

/// As in "1.2 ms".
std::string readable_time_per_trajectory(double rate) {
  const double seconds = 1 / rate;
  if (seconds < 0.9995e-3) return fmt::format("{:.3g} µs", seconds * 1e6);
  return seconds < 0.9995 ? fmt::format("{:.3g} ms", seconds * 1e3) : readable_duration(seconds);
}

Json json_of(const Status& run) {
  const auto& [commit, tally, chain_state] = run.checkpoint;
  const bool has_recipe = run.provenance && run.provenance->recipe;
  Json json = Json::object();
  json["run"] = run.path.string();
  json["state"] = run.state();
  json["complete"] = run.is_complete();
  json["running"] = run.job.has_value();
  json["trajectories"] = commit.trajectories;
  json["trajectories_made"] = run.made();
  json["target"] = run.target();
  json["warmup"] = commit.warmup;
  json["configurations"] = commit.configurations;
  json["trajectories_per_second"] = run.rate();
  json["seconds_left"] = run.seconds_left();
  json["acceptance"] = run.acceptance();
  json["divergences"] = tally.divergences;
  json["worst_reversibility"] = tally.worst_reversibility;
  json["concerns"] = run.concerns();
  json["warnings"] = tally.warnings;
  json["seed"] = run.provenance ? Json(run.provenance->input.run.seed.value_or(0)) : Json();
  json["recipe"] = has_recipe ? Json(to_toml(*run.provenance->recipe)) : Json();
  json["target_acceptance"] = has_recipe ? Json(run.provenance->target_acceptance) : Json();
  return json;
}

}  // namespace

std::string status_table(const std::vector<Status>& runs) {
  std::size_t width = 3;
  for (const Status& run : runs) width = std::max(width, run.path.string().size());
  constexpr const char* kLine = "{:<{}}  {:<10}  {:>17}  {:>9}  {:>11}  {:>10}  {}\n";
  std::string table =
      fmt::format(kLine, "run", width, "state", "trajectories", "each", "time left", "acceptance", "health");
  for (const Status& run : runs) {
    const std::vector<std::string> concerns = run.concerns();
    table += fmt::format(kLine, run.path.string(), width, run.state(),
                         fmt::format("{}/{}", run.made(), run.target()),
                         std::isnan(run.rate()) ? "-" : readable_time_per_trajectory(run.rate()),
                         run.seconds_left() > 0 ? readable_duration(run.seconds_left()) : "-",
                         std::isnan(run.acceptance()) ? "-" : fmt::format("{:.3f}", run.acceptance()),
                         concerns.empty() ? "ok" : fmt::format("{}", fmt::join(concerns, "; ")));
  }
  return table;
}

Json status_json(const std::vector<Status>& runs) {
  Json json = runs.size() == 1 ? json_of(runs.front()) : Json::object();
  Index trajectories = 0;
  for (const Status& run : runs) trajectories += run.checkpoint.commit.trajectories;
  json["trajectories"] = trajectories;
  json["complete"] = std::ranges::all_of(runs, &Status::is_complete);
  for (const Status& run : runs) json["runs"].push_back(json_of(run));
  return json;
}

}  // namespace leapfield
