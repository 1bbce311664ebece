// Options that the commands which read runs have in common.
#include "cli/result_options.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "input/hints.hpp"
#include "input/settings.hpp"
#include "lattice/input_error.hpp"

namespace leapfield {
namespace {

[[noreturn]] void refuse(const std::string& text, std::string_view option, std::string_view expected) {
  throw InputError(fmt::format("{} must be {}, not \"{}\".", option, expected, excerpt(text)));
}

}  // namespace

std::vector<Option> with_selection(std::vector<Option> options, Selection& selection) {
  options.push_back(
      {"--first", &selection.first, "Leave out the trajectories before this one; they count from 1", "N"});
  options.push_back({"--last", &selection.last, "Leave out the trajectories after this one", "N"});
  options.push_back({"--stride", &selection.stride, "Use only every Nth stored row", "N"});
  return options;
}

Option reweight_option(ScanRequest& request) {
  return {"--reweight", &request.key,
          "The key of [action] to reweight in; left out, the one that varies, or kappa or mass2", "KEY"};
}

std::vector<double> numbers_in(const std::string& text, std::string_view option, std::string_view expected) {
  std::string spaced = text;
  std::ranges::replace_if(
      spaced, [](char letter) { return std::string_view(",:xX[]").find(letter) != std::string_view::npos; },
      ' ');
  std::istringstream words(spaced);
  std::vector<double> numbers;
  for (std::string word; words >> word;) {
    const std::optional<double> number = parse_value(word).real();
    if (!number || !std::isfinite(*number)) refuse(text, option, expected);
    numbers.push_back(*number);
  }
  if (numbers.empty()) refuse(text, option, expected);
  return numbers;
}

std::vector<Index> counts_in(const std::string& text, Index least, std::string_view option,
                             std::string_view expected) {
  std::vector<Index> counts;
  for (const double number : numbers_in(text, option, expected)) {
    if (number != std::floor(number) || number < least || number > kMaxVolume) refuse(text, option, expected);
    counts.push_back(static_cast<Index>(number));
  }
  return counts;
}

}  // namespace leapfield
