// What analyze, measure and tune print with --json.
#pragma once

#include "analysis/analysis.hpp"
#include "analysis/measurement.hpp"
#include "analysis/step_advice.hpp"

namespace leapfield {

/// A single ensemble's results are the object itself; several are listed under "ensembles". `warnings` are
/// those that belong to no ensemble.
void print_as_json(const Analysis& analysis, const std::vector<std::string>& warnings);
void print_as_json(std::span<const Measurement> measurements, const std::vector<std::string>& warnings);
void print_as_json(const StepAdvice& advice);

}  // namespace leapfield
