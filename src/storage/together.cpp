#include "storage/together.hpp"

#include <sstream>

#include "lattice/input_error.hpp"

namespace leapfield {

void together(const Communicator& communicator, const std::function<void()>& work) {
  if (communicator.size() == 1) return work();
  std::string message;
  bool is_input_error = false;
  bool failed = false;
  try {
    work();
  } catch (const std::exception& error) {
    message = error.what();
    is_input_error = dynamic_cast<const InputError*>(&error) != nullptr;
    failed = true;
  }
  const int first = -static_cast<int>(communicator.max(failed ? -communicator.rank() : -communicator.size()));
  if (first == communicator.size()) return;
  communicator.broadcast(message, first);
  if (communicator.any(communicator.rank() == first && is_input_error)) throw InputError(message);
  throw std::runtime_error(message);
}

void on_root(const Communicator& communicator, const std::function<void()>& work) {
  together(communicator, [&] {
    if (communicator.is_root()) work();
  });
}

std::string from_root(const Communicator& communicator, const std::function<std::string()>& make) {
  std::string text;
  on_root(communicator, [&] { text = make(); });
  communicator.broadcast(text);
  return text;
}

std::vector<std::filesystem::path> paths_from_root(
    const Communicator& communicator, const std::function<std::vector<std::filesystem::path>()>& list) {
  std::istringstream names(from_root(communicator, [&] {
    std::string joined;
    for (const std::filesystem::path& path : list()) joined += path.string() + '\0';
    return joined;
  }));
  std::vector<std::filesystem::path> paths;
  for (std::string name; std::getline(names, name, '\0');) paths.emplace_back(name);
  return paths;
}

}  // namespace leapfield
