#include "storage/checkpoint.hpp"

#include <fmt/format.h>

#include "lattice/input_error.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

/// Calls `use(attribute name, member)` for each member.
template <class AnyCheckpoint, class Use>
void for_each_member(AnyCheckpoint& checkpoint, const Use& use) {
  use("warmup", checkpoint.commit.warmup);
  use("trajectories", checkpoint.commit.trajectories);
  use("history_checksum", checkpoint.commit.history_checksum);
  use("configurations", checkpoint.commit.configurations);
  use("configurations_checksum", checkpoint.commit.configurations_checksum);
  use("accepted", checkpoint.tally.accepted);
  use("divergences", checkpoint.tally.divergences);
  use("last_move", checkpoint.tally.last_move);
  use("worst_reversibility", checkpoint.tally.worst_reversibility);
  use("rate", checkpoint.tally.rate);
  use("warnings", checkpoint.tally.warnings);
  use("chain_state", checkpoint.chain_state);
}

}  // namespace

Checkpoint read_checkpoint(const h5::File& file) {
  Checkpoint checkpoint;
  for_each_member(checkpoint, [&]<class T>(const char* name, T& member) {
    if constexpr (std::is_same_v<T, Index>) member = file.integer(name);
    if constexpr (std::is_same_v<T, double>) member = file.real(name);
    if constexpr (std::is_same_v<T, std::string>) member = file.text(name);
  });
  return checkpoint;
}

void write_checkpoint(h5::File& file, const Checkpoint& checkpoint) {
  for_each_member(checkpoint, [&]<class T>(const char* name, const T& member) {
    if constexpr (std::is_same_v<T, Index>) file.set_integer(name, member);
    if constexpr (std::is_same_v<T, double>) file.set_real(name, member);
    if constexpr (std::is_same_v<T, std::string>) file.set_text(name, member);
  });
}

std::optional<std::string> with_checkpoint(
    const RunFolder& folder, const Communicator& readers,
    const std::function<void(const ConfigurationFile&, const Checkpoint&)>& use) {
  const auto fault_of = [&](const std::filesystem::path& path) -> std::optional<std::string> {
    try {
      const ConfigurationFile file = open_together(path, readers);
      Checkpoint checkpoint;
      together(readers, [&] { checkpoint = read_checkpoint(file.file()); });
      use(file, checkpoint);
      return {};
    } catch (const InputError&) {
      throw;
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  };
  std::optional<std::string> fault = fault_of(folder.checkpoint());
  if (!fault) return {};
  const std::optional<std::string> second = fault_of(folder.previous_checkpoint());
  if (!second) return fault;
  throw FileError(
      folder.path,
      fmt::format(
          "no checkpoint can be read. Restore one, or begin a new run in another run.output.\n  {}\n  {}",
          *fault, *second));
}

}  // namespace leapfield
