// The keys of [action] that results can be reweighted in: those in which S is linear, with a slope that
// follows from the history.
#pragma once

#include "analysis/samples.hpp"

namespace leapfield {

/// The keys that this action can be reweighted in, the usual one first.
std::vector<std::string> reweightable_keys(const ActionSettings& action);

double coupling_of(const ActionSettings& action, const std::string& key);
ActionSettings with_coupling(ActionSettings action, const std::string& key, double value);

/// ∂S/∂key for each row, for one of `reweightable_keys`.
std::vector<double> action_slopes(const Samples& sample, const std::string& key);

}  // namespace leapfield
