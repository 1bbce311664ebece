// What the report of some runs says.
#pragma once

#include "report/page.hpp"

namespace leapfield {

/// Analyses the histories and measures the saved configurations. Only the root gets the page. Collective.
Page compose_report(const std::vector<std::string>& paths, const Selection& selection,
                    const ScanRequest& request, const Communicator& world);

}  // namespace leapfield
