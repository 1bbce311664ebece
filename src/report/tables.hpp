// Results as tables of text, for the terminal and for the report.
#pragma once

#include "analysis/analysis.hpp"
#include "analysis/measurement.hpp"
#include "analysis/step_advice.hpp"

namespace leapfield {

struct Table {
  std::string title;
  std::vector<std::vector<std::string>> rows;  ///< the first is the header
};
using Tables = std::vector<Table>;

/// With aligned columns, and an empty line between tables.
std::string to_text(const Tables& tables);

/// `unit` is what a sample is, such as "trajectories".
Table observable_table(const EnsembleResult& result, std::string_view unit);
/// A row for each ensemble. `masses` is empty, or has one for each.
Table ensemble_table(std::span<const EnsembleResult> results, std::span<const Estimate> masses = {});
Table mass_table(const Measurement& measurement);
/// The connected correlator and its effective mass, as far as there is a signal.
Table correlator_table(const Channel& channel);
Tables scan_tables(const Scan& scan);
Tables step_tables(const StepAdvice& advice);

}  // namespace leapfield
