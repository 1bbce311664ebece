#include "storage/run_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <thread>

#include "storage/file_error.hpp"

namespace leapfield {

// These locks belong to the open file, so closing another descriptor of it does not free them.
RunLock::RunLock(const RunFolder& folder) : file_(folder.lock(), O_RDWR | O_CREAT) {
  // Ranks outlive a killed mpirun by a second or so.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  struct flock whole{.l_type = F_WRLCK, .l_whence = SEEK_SET};
  while (fcntl(file_.number(), F_OFD_SETLK, &whole) != 0) {
    is_enforced_ = errno == EAGAIN || errno == EACCES || errno == EINTR;
    if (!is_enforced_) return;
    if (std::chrono::steady_clock::now() > deadline) {
      throw FileError(folder.path,
                      "another job is writing this run. Wait for it to end, or use another run.output.");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  announce({});
}

void RunLock::announce(const Heartbeat& heartbeat) const {
  const std::string line = fmt::format("{:15} {:15} {:15} {:15.6e}\n", heartbeat.warmup,
                                       heartbeat.trajectories, heartbeat.target, heartbeat.rate);
  // Only `status` reads it, so a failure is no reason to stop.
  [[maybe_unused]] const auto written = pwrite(file_.number(), line.data(), line.size(), 0);
}

std::optional<Heartbeat> running_job(const RunFolder& folder) {
  if (access(folder.lock().c_str(), R_OK) != 0) return {};
  const Descriptor file(folder.lock(), O_RDONLY);
  struct flock whole{.l_type = F_RDLCK, .l_whence = SEEK_SET};
  if (fcntl(file.number(), F_OFD_GETLK, &whole) != 0 || whole.l_type == F_UNLCK) return {};
  Heartbeat heartbeat;
  std::ifstream(folder.lock()) >> heartbeat.warmup >> heartbeat.trajectories >> heartbeat.target >>
      heartbeat.rate;
  return heartbeat;
}

}  // namespace leapfield
