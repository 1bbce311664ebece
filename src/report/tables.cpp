// Results as tables of text, for the terminal and for the report.
#include "report/tables.hpp"

#include <fmt/format.h>

#include <cmath>

#include "statistics/format.hpp"

namespace leapfield {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t kLongestCorrelator = 33;

std::string number(double value, std::string_view format = "{:.3g}") {
  return std::isfinite(value) ? fmt::format(fmt::runtime(format), value) : "-";
}

/// The parts of a description that tell this ensemble from the others.
std::string distinction(const Physics& physics, std::span<const EnsembleResult> results) {
  std::string text = size_name(physics.size);
  for (const std::string& word : action_words(physics.action)) {
    const auto lacks_it = [&](const EnsembleResult& other) {
      return std::ranges::count(action_words(other.physics.action), word) == 0;
    };
    if (std::ranges::any_of(results, lacks_it)) text += " " + word;
  }
  return text;
}

/// The observables that fit on a line, each with its heading.
class Brief {
 public:
  /// A source makes the magnetization the order parameter.
  explicit Brief(bool has_source) {
    if (has_source) columns_[2] = {"magnetization", "magnetization"};
  }

  Cells header(Cells cells) const {
    for (const auto& [name, heading] : columns_) cells.emplace_back(heading);
    return cells;
  }

  Cells row(Cells cells, const Estimates& observables) const {
    for (const auto& [name, heading] : columns_) {
      cells.push_back(observables.empty() ? "-" : to_string(named(observables, name)));
    }
    return cells;
  }

 private:
  std::array<std::pair<const char*, const char*>, 7> columns_{{{"action", "action"},
                                                               {"phi2", "phi2"},
                                                               {"abs_m", "abs_m"},
                                                               {"susceptibility", "chi"},
                                                               {"susceptibility_connected", "chi_connected"},
                                                               {"u4", "u4"},
                                                               {"xi", "xi"}}};
};

std::string gravest_flag(const Estimates& observables) {
  Flag flag = Flag::none;
  for (const auto& [name, estimate] : observables) flag = std::max(flag, estimate.flag);
  return std::string(flag_name(flag));
}

}  // namespace

std::string to_text(const Tables& tables) {
  std::string text;
  for (const auto& [title, rows] : tables) {
    text += (text.empty() ? "" : "\n") + title + "\n";
    std::vector<std::size_t> widths;
    for (const Cells& row : rows) {
      widths.resize(std::max(widths.size(), row.size()));
      for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    for (const Cells& row : rows) {
      for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("  {:{}}", row[i], widths[i]);
      text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
  }
  return text;
}

Table observable_table(const EnsembleResult& result, std::string_view unit) {
  const bool has_replicas = result.sources.size() > 1;
  Table table{fmt::format("{}: {} {}", describe(result.physics), result.samples, unit),
              {{"observable", "value", "tau_int", "independent"}}};
  if (has_replicas) {
    table.title += fmt::format(" in {} replicas", result.sources.size());
    table.rows.front().emplace_back("replica Q");
  }
  table.rows.front().emplace_back("");
  for (const auto& [name, estimate] : result.observables) {
    Cells row{name, to_string(estimate), format_with_error(estimate.tau_int, estimate.tau_int_error),
              number(estimate.effective_samples, "{:.0f}")};
    if (has_replicas) row.push_back(number(estimate.replica_q, "{:.2g}"));
    row.emplace_back(flag_name(estimate.flag));
    table.rows.push_back(std::move(row));
  }
  return table;
}

Table ensemble_table(std::span<const EnsembleResult> results, std::span<const Estimate> masses) {
  const Brief brief(
      std::ranges::all_of(results, [](const EnsembleResult& one) { return one.physics.action.source != 0; }));
  Table table{fmt::format("{} ensembles", results.size()), {brief.header({"ensemble", "samples"})}};
  if (!masses.empty()) table.rows.front().emplace_back("mass");
  table.rows.front().insert(table.rows.front().end(), {"max tau_int", ""});
  for (std::size_t i = 0; i < results.size(); ++i) {
    const EnsembleResult& result = results[i];
    Cells row =
        brief.row({distinction(result.physics, results), std::to_string(result.samples)}, result.observables);
    if (!masses.empty()) row.push_back(to_string(masses[i]));
    double slowest = kUnknown;
    for (const auto& [name, estimate] : result.observables) slowest = std::fmax(slowest, estimate.tau_int);
    row.insert(row.end(), {number(slowest), gravest_flag(result.observables)});
    table.rows.push_back(std::move(row));
  }
  return table;
}

Table mass_table(const Measurement& measurement) {
  Table table{measurement.ordered
                  ? "Masses from cosh fits, with a constant at zero momentum since the field is ordered"
                  : "Masses from cosh fits",
              {{"channel", "energy", "excited shift", "times", "chi2/dof", "Q", ""}}};
  for (const auto& [name, correlator, effective_mass, fit] : measurement.channels) {
    table.rows.push_back({name == measurement.lightest().name ? name + " (mass)" : name, to_string(fit.mass),
                          number(fit.excited_shift, "{:.2g}"),
                          fmt::format("{}-{}", fit.times.begin, fit.times.end - 1),
                          fmt::format("{}/{}", number(fit.chi2, "{:.1f}"), fit.degrees_of_freedom),
                          number(fit.q, "{:.2g}"), std::string(flag_name(fit.mass.flag))});
  }
  return table;
}

Table correlator_table(const Channel& channel) {
  const auto& [name, correlator, masses, fit] = channel;
  Table table{fmt::format("Connected correlator, {}", name), {{"t", "C(t)", "effective mass"}}};
  const std::size_t rows = std::min(correlator.value.size(), static_cast<std::size_t>(fit.times.end) + 2);
  for (std::size_t t = 0; t < rows; t += divide_up(rows, kLongestCorrelator)) {
    table.rows.push_back(
        {std::to_string(t), format_with_error(correlator.value[t], correlator.error[t]),
         t < masses.value.size() ? format_with_error(masses.value[t], masses.error[t]) : "-"});
  }
  return table;
}

Tables scan_tables(const Scan& scan) {
  const Brief brief(scan.key == "source" || scan.action.source != 0);
  Table requested{"Reweighted", {brief.header({"size", scan.key})}};
  Table peaks{"Peaks of the connected susceptibility", {{"size", scan.key, "height"}}};
  for (const SizeScan& size : scan.sizes) {
    for (const ScanPoint& point : size.requested) {
      requested.rows.push_back(
          brief.row({size_name(size.size), fmt::format("{}", point.coupling)}, point.observables));
      requested.rows.back().push_back(gravest_flag(point.observables));
    }
    if (size.peak) {
      peaks.rows.push_back({size_name(size.size), to_string(size.peak->coupling),
                            to_string(size.peak->height), std::string(flag_name(size.peak->coupling.flag))});
    }
  }
  Table crossings{"Crossings", {{"observable", "sizes", scan.key, "value"}}};
  for (const auto& [observable, smaller, larger, coupling, value] : scan.crossings) {
    crossings.rows.push_back({observable, size_name(smaller) + " and " + size_name(larger),
                              to_string(coupling), to_string(value), std::string(flag_name(coupling.flag))});
  }
  Table critical{"Critical point, from u4 on the two largest lattices", {{scan.key, "u4"}}};
  if (const Crossing* point = scan.critical_point())
    critical.rows.push_back({to_string(point->coupling), to_string(point->value)});

  Tables tables{requested, peaks, crossings, critical};
  std::erase_if(tables, [](const Table& table) { return table.rows.size() < 2; });
  return tables;
}

Tables step_tables(const StepAdvice& advice) {
  const Recipe& recipe = advice.recipe;
  const std::string length = recipe.nuts ? "no-U-turn" : fmt::format("length {:.4g}", recipe.length);
  const auto row = [](const char* name, const Estimate& estimate, std::string expected) {
    return Cells{name, to_string(estimate), std::move(expected)};
  };
  const Table measured{
      fmt::format("{} trajectories of {}, step_size {:.4g}, {}", advice.trajectories,
                  name_of(recipe.integrator), recipe.step_size, length),
      {{"", "measured", "expected"},
       row("acceptance", advice.acceptance, number(advice.erfc_acceptance, "{:.3f} = erfc(sqrt(<dH>)/2)")),
       row("<dH>", advice.mean_energy_change, ""),
       row("Var dH", advice.energy_change_variance,
           number(2 * advice.mean_energy_change.value, "{:.3g} = 2 <dH>")),
       row("<exp(-dH)>", advice.boltzmann_factor, "1"),
       {"divergences", std::to_string(advice.divergences), "0"},
       {"|dH| beyond 5 sigma", std::to_string(advice.outliers), "0"},
       {"largest step taken", number(advice.largest_step, "{:.4g}"),
        number(advice.stability_limit, "below {:.4g}, the stability limit")}}};
  if (!std::isfinite(advice.recommended_step_size)) return {measured};
  const Table recommended{
      fmt::format("Recommended for {}, to accept {:.3g}", size_name(advice.size), advice.target_acceptance),
      {{"step_size", "predicted acceptance", recipe.nuts ? "" : "mean steps"},
       {number(advice.recommended_step_size, "{:.5g}"), number(advice.predicted_acceptance, "{:.3f}"),
        recipe.nuts ? "" : number(advice.predicted_steps)}}};
  return {measured, recommended};
}

}  // namespace leapfield
