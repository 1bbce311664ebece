// What analyze, measure and tune print with --json.
#include "cli/result_json.hpp"

#include <nlohmann/json.hpp>

#include "cli/output.hpp"

namespace leapfield {
namespace {

Json flag_of(const Estimate& estimate) {
  return estimate.flag == Flag::none ? Json() : Json(flag_name(estimate.flag));
}

Json brief(const Estimate& estimate) {
  return {{"value", estimate.value}, {"error", estimate.error}, {"flag", flag_of(estimate)}};
}

Json brief(const Estimates& estimates) {
  Json object;
  for (const auto& [name, estimate] : estimates) object[name] = brief(estimate);
  return object;
}

Json json_of(const Curve& curve) { return {{"value", curve.value}, {"error", curve.error}}; }

Json json_of(const ActionSettings& action) {
  Json object{{"model", action.model}};
  if (!action.convention.empty()) object["convention"] = action.convention;
  for (const Parameter& parameter : find_model(action.model, action.convention).parameters) {
    const std::vector<double>& values = action.parameters.at(parameter.name);
    object[parameter.name] = parameter.is_list ? Json(values) : Json(values.front());
  }
  object["components"] = action.components;
  object["source"] = action.source;
  return object;
}

Json json_of(const EnsembleResult& result) {
  Json observables;
  for (const auto& [name, estimate] : result.observables) {
    observables[name] = {{"value", estimate.value},
                         {"error", estimate.error},
                         {"tau_int", estimate.tau_int},
                         {"tau_int_error", estimate.tau_int_error},
                         {"effective_samples", estimate.effective_samples},
                         {"replica_q", estimate.replica_q},
                         {"flag", flag_of(estimate)}};
  }
  return {
      {"samples", result.samples}, {"size", result.physics.size}, {"action", json_of(result.physics.action)},
      {"sources", result.sources}, {"observables", observables},  {"warnings", result.warnings}};
}

Json json_of(const MassFit& fit) {
  Json object = brief(fit.mass);
  object["range"] = {fit.times.begin, fit.times.end - 1};
  object["excited_shift"] = fit.excited_shift;
  object["chi2"] = fit.chi2;
  object["dof"] = fit.degrees_of_freedom;
  object["q"] = fit.q;
  return object;
}

Json json_of(const Measurement& measurement) {
  const LatticeSize& size = measurement.result.physics.size;
  const auto in_full = [&](const Curve& half) {
    return json_of(Curve{mirrored(half.value, size[0]), mirrored(half.error, size[0])});
  };
  Json object = json_of(measurement.result);
  object["ordered"] = measurement.ordered;
  object["mass"] = json_of(measurement.lightest().fit);
  object["correlator"] = in_full(measurement.correlator);
  for (const auto& [name, correlator, effective_mass, fit] : measurement.channels) {
    object["channels"][name] = {{"correlator", in_full(correlator)},
                                {"effective_mass", json_of(effective_mass)},
                                {"energy", json_of(fit)}};
  }
  for (const auto& [momentum2, power] : measurement.propagators) {
    object["propagator"].push_back(json_of(power));
    object["propagator"].back()["momentum2"] = momentum2;
  }
  if (!measurement.all_momenta.value.empty()) {
    Json& all = object["all_momenta"] = json_of(measurement.all_momenta);
    all["shape"] = size;
    all["shape"].back() = size.back() / 2 + 1;
  }
  Json& histogram = object["histogram"] = json_of(measurement.histogram.density);
  histogram["variable"] = measurement.histogram.variable;
  histogram["edges"] = measurement.histogram.edges;
  return object;
}

Json json_of(const Crossing& crossing) {
  return {{"observable", crossing.observable},
          {"sizes", Json::array({crossing.smaller, crossing.larger})},
          {"coupling", brief(crossing.coupling)},
          {"value", brief(crossing.value)}};
}

Json json_of(const SizeScan& size) {
  Json object{
      {"size", size.size}, {"peak", nullptr}, {"reweighted", Json::array()}, {"curves", Json::array()}};
  if (size.peak)
    object["peak"] = {{"coupling", brief(size.peak->coupling)}, {"height", brief(size.peak->height)}};
  for (const ScanPoint& point : size.requested) {
    object["reweighted"].push_back({{"coupling", point.coupling}, {"observables", brief(point.observables)}});
  }
  for (const std::vector<ScanPoint>& points : size.curves) {
    Json& curve = object["curves"].emplace_back();
    for (const ScanPoint& point : points) {
      curve["coupling"].push_back(point.coupling);
      for (const auto& [name, estimate] : point.observables) {
        curve[name]["value"].push_back(estimate.value);
        curve[name]["error"].push_back(estimate.error);
      }
    }
  }
  return object;
}

template <class Items>
Json list_of(const Items& items) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(json_of(item));
  return list;
}

Json json_of(const Scan& scan) {
  const Crossing* critical = scan.critical_point();
  Json action = json_of(scan.action);
  action.erase(scan.key);
  return {{"key", scan.key},
          {"action", action},
          {"critical", critical != nullptr ? json_of(*critical) : Json()},
          {"crossings", list_of(scan.crossings)},
          {"sizes", list_of(scan.sizes)},
          {"warnings", scan.warnings}};
}

Json one_or_many(Json ensembles, const std::vector<std::string>& warnings) {
  Json object = ensembles.size() == 1
                    ? std::move(ensembles[0])
                    : Json{{"ensembles", std::move(ensembles)}, {"warnings", Json::array()}};
  for (const std::string& warning : warnings) object["warnings"].push_back(warning);
  return object;
}

}  // namespace

void print_as_json(const Analysis& analysis, const std::vector<std::string>& warnings) {
  Json object = one_or_many(list_of(analysis.ensembles), warnings);
  for (const Scan& scan : analysis.scans) object["scans"].push_back(json_of(scan));
  print_json(object);
}

void print_as_json(std::span<const Measurement> measurements, const std::vector<std::string>& warnings) {
  print_json(one_or_many(list_of(measurements), warnings));
}

void print_as_json(const StepAdvice& advice) {
  print_json({{"trajectories", advice.trajectories},
              {"integrator", name_of(advice.recipe.integrator)},
              {"step_size", advice.recipe.step_size},
              {"length", advice.recipe.nuts ? kUnknown : advice.recipe.length},
              {"acceptance", brief(advice.acceptance)},
              {"erfc_acceptance", advice.erfc_acceptance},
              {"mean_dH", brief(advice.mean_energy_change)},
              {"var_dH", brief(advice.energy_change_variance)},
              {"exp_minus_dH", brief(advice.boltzmann_factor)},
              {"divergences", advice.divergences},
              {"outliers", advice.outliers},
              {"largest_step", advice.largest_step},
              {"stability_limit", advice.stability_limit},
              {"size", advice.size},
              {"target_acceptance", advice.target_acceptance},
              {"recommended_step_size", advice.recommended_step_size},
              {"predicted_acceptance", advice.predicted_acceptance},
              {"predicted_steps", advice.predicted_steps},
              {"toml", to_toml(advice.recommended_recipe())},
              {"remarks", advice.remarks},
              {"warnings", advice.warnings}});
}

}  // namespace leapfield
