#include "cli/tune_input.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/output.hpp"
#include "report/tables.hpp"
#include "run/resources.hpp"
#include "run/start.hpp"
#include "sampler/integrator.hpp"
#include "statistics/format.hpp"
#include "tuning/pilots.hpp"

namespace leapfield {
namespace {

Tables tables_of(const PilotStudy& study, Index trajectories) {
  Table pilots{
      fmt::format("Pilots of {} trajectories, after a warm-up of {}. The cost of an independent sample is in "
                  "force evaluations.",
                  trajectories, study.warmup),
      {{"integrator", "step_size", "forces", "acceptance", "<dH>", "divergences", "tau_int", "cost", ""}}};
  for (const Pilot& pilot : study.pilots) {
    pilots.rows.push_back(
        {std::string(name_of(pilot.recipe.integrator)), fmt::format("{:.3g}", pilot.recipe.step_size),
         fmt::format("{:.1f}", pilot.forces), to_string(pilot.acceptance),
         to_string(pilot.mean_energy_change), std::to_string(pilot.divergences),
         format_with_error(pilot.slowest.tau_int, pilot.slowest.tau_int_error),
         fmt::format("{:.1f}", pilot.cost), &pilot == &study.pilots[study.cheapest] ? "cheapest" : ""});
  }
  Table fits{"Fits of <dH> = a V step^(2n)", {{"integrator", "2n", "a", "2n if fitted"}}};
  for (const ErrorFit& fit : study.fits) {
    fits.rows.push_back({std::string(name_of(fit.integrator)),
                         std::to_string(2 * scheme_of(fit.integrator).order),
                         fmt::format("{:.2e}", fit.coefficient),
                         std::isfinite(fit.fitted_power) ? fmt::format("{:.1f}", fit.fitted_power) : "-"});
  }
  return {pilots, fits};
}

Json json_of(const PilotStudy& study) {
  const auto with_error = [](double value, double error) { return Json{{"value", value}, {"error", error}}; };
  Json json{{"warmup", study.warmup},
            {"pilots", Json::array()},
            {"fits", Json::array()},
            {"cheapest", study.cheapest}};
  for (const Pilot& pilot : study.pilots) {
    json["pilots"].push_back(
        {{"integrator", name_of(pilot.recipe.integrator)},
         {"step_size", pilot.recipe.step_size},
         {"forces", pilot.forces},
         {"acceptance", with_error(pilot.acceptance.value, pilot.acceptance.error)},
         {"mean_dH", with_error(pilot.mean_energy_change.value, pilot.mean_energy_change.error)},
         {"divergences", pilot.divergences},
         {"tau_int", with_error(pilot.slowest.tau_int, pilot.slowest.tau_int_error)},
         {"cost", pilot.cost}});
  }
  for (const ErrorFit& fit : study.fits) {
    json["fits"].push_back({{"integrator", name_of(fit.integrator)},
                            {"coefficient", fit.coefficient},
                            {"fitted_power", fit.fitted_power}});
  }
  json["toml"] = to_toml(study.pilots[study.cheapest].recipe);
  json["warnings"] = study.warnings;
  return json;
}

}  // namespace

void tune_input(Input input, Index trajectories, bool json, const Communicator& world) {
  input.run.seed = input.run.seed.value_or(1);
  const Action action = make_action(input);
  const Geometry geometry(input.size, world, grid_for(input, world.size()));
  Beginning beginning = begin_chain(input, geometry, action);
  const PilotStudy study =
      run_pilots(std::move(beginning.chain), action, input.request, beginning.provenance.key, trajectories);
  print_warnings(study.warnings);
  if (json) return print_json(json_of(study));
  print_result(fmt::format("{}\nThe cheapest, to paste into the input:\n\n{}",
                           to_text(tables_of(study, trajectories)),
                           to_toml(study.pilots[study.cheapest].recipe)));
}

}  // namespace leapfield
