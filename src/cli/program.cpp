#include "cli/program.hpp"

#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <string_view>
#include <thread>

#include "actions/model.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "cli/completion.hpp"
#include "cli/output.hpp"
#include "lattice/input_error.hpp"
#include "observables/field_observable.hpp"
#include "run/stopping.hpp"
#include "storage/hdf5.hpp"

namespace leapfield {
namespace {

constexpr int kFailure = 1;
constexpr int kBadInput = 2;

/// Whether every rank comes here soon. Higher ranks wait longer, so that the lowest gives up first.
bool all_arrive(const Communicator& ranks) {
  const std::chrono::duration<double> patience(2 + 0.5 * std::log2(ranks.rank() + 1));
  const auto deadline = std::chrono::steady_clock::now() + patience;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(ranks.handle(), &request);
  int done = 0;
  while (MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

/// Shows an error once and ends the job, whether all ranks met it or only some. Nothing else may be in flight
/// on `ranks`.
int report(const std::exception& error, const Communicator& ranks) {
  const int status = dynamic_cast<const InputError*>(&error) != nullptr ? kBadInput : kFailure;
  const bool is_shared = all_arrive(ranks);
  if (!is_shared || ranks.is_root()) {
    const bool is_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    std::fprintf(stderr, "leapfield: %s\n", is_memory ? "out of memory" : error.what());
  }
  if (!is_shared) MPI_Abort(MPI_COMM_WORLD, status);
  // MPI_Finalize would have HDF5 close the files that a failure left open, and it may hang or crash there.
  if (ranks.any(h5::has_failed_writing())) std::_Exit(status);
  return status;
}

}  // namespace

int run_program(int argc, const char* const* argv) {
  // Answered without MPI, which is slow to start and which a login node may refuse.
  if (argc == 3 && std::string_view(argv[1]) == "--complete")
    return std::fputs(complete(all_commands(), argv[2]).c_str(), stdout) < 0 ? kFailure : 0;

  catch_user_signal();
  std::signal(SIGXFSZ, SIG_IGN);  // A file-size limit then shows as a failed write.
  const MpiSession session;
  const Communicator world = Communicator::world();
  const Communicator for_errors = world.split(0);
  try {
    audit_models();
    audit_observables();
    const std::vector<Command> commands = all_commands();
    const Invocation invocation = parse_command_line(commands, argc, argv);
    print_result(invocation.text);
    if (invocation.command != nullptr) invocation.command->execute(world);
    return 0;
  } catch (const std::exception& error) {
    return report(error, for_errors);
  }
}

}  // namespace leapfield
