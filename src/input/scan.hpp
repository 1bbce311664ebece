// Scans: from lists and ranges in an input to the settings of each point.
#pragma once

#include <functional>

#include "input/settings.hpp"

namespace leapfield {

/// Calls `use(settings, name)` for each combination of the scanned values and each replica. The name suits a
/// folder, and is empty if nothing is scanned. Throws InputError.
void for_each_point(const Settings& settings,
                    const std::function<void(const Settings&, const std::string&)>& use);

}  // namespace leapfield
