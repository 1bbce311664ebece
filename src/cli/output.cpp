#include "cli/output.hpp"

#include <cerrno>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <system_error>

#include "lattice/communicator.hpp"

namespace leapfield {

void print_result(const std::string& text) {
  if (!Communicator::world().is_root()) return;
  if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the result");
  }
}

void print_json(const Json& object) {
  print_result(object.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

void print_warning(const std::string& text) {
  if (Communicator::world().is_root()) std::fprintf(stderr, "warning: %s\n", text.c_str());
}

void print_warnings(const std::vector<std::string>& warnings, const std::string& subject) {
  for (const std::string& warning : warnings)
    print_warning(subject.empty() ? warning : (subject + ": ").append(warning));
}

}  // namespace leapfield
