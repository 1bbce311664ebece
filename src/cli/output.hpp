// What commands print. Only the first rank of all does so: on the others these calls do nothing.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace leapfield {

/// Include <nlohmann/json.hpp> to make one. Numbers round-trip, and those that are not finite become null.
using Json = nlohmann::ordered_json;

/// To stdout, as it is. Throws if it cannot be written.
void print_result(const std::string& text);
void print_json(const Json& object);
/// To stderr, as a line that begins with "warning: ".
void print_warning(const std::string& text);
/// Prints each warning, after `subject` if there is one.
void print_warnings(const std::vector<std::string>& warnings, const std::string& subject = "");

}  // namespace leapfield
