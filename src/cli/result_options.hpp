// Options that the commands which read runs have in common.
#pragma once

#include "analysis/scan.hpp"
#include "analysis/selection.hpp"
#include "cli/command.hpp"

namespace leapfield {

/// `options`, followed by --first, --last and --stride.
std::vector<Option> with_selection(std::vector<Option> options, Selection& selection);

Option reweight_option(ScanRequest& request);

/// The numbers in "1,2", "1:2", "16x16" or "[16, 16]". Throws InputError, saying that `option` must be
/// `expected`.
std::vector<double> numbers_in(const std::string& text, std::string_view option, std::string_view expected);
/// The same for whole numbers, from `least` up.
std::vector<Index> counts_in(const std::string& text, Index least, std::string_view option,
                             std::string_view expected);

}  // namespace leapfield
