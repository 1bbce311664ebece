// The figures of the report. `prefix` starts their names, and tells ensembles apart.
#pragma once

#include "analysis/measurement.hpp"
#include "analysis/scan.hpp"
#include "analysis/step_advice.hpp"
#include "report/plot.hpp"

namespace leapfield {

using Plots = std::vector<Plot>;

/// The history and histogram of ΔH, and the acceptance against the step.
Plots step_figures(const std::string& prefix, const History& history, const StepAdvice& advice);
/// Observables through the warm-up and the production of one run.
Plots history_figures(const std::string& prefix, const History& history);
Plot autocorrelation_figure(const std::string& prefix, const EnsembleResult& result, Index stride);

/// Correlators and effective masses with their fits, the propagator and the histogram of m.
Plots measurement_figures(const std::string& prefix, const Measurement& measurement);
/// A plane through the last configuration. Collective.
Plot field_figure(const std::string& prefix, SavedEnsemble& saved, const Communicator& world);

Plots scan_figures(const std::string& prefix, const Scan& scan);

}  // namespace leapfield
