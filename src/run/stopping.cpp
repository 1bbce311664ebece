#include "run/stopping.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <fstream>

#include "storage/stopwatch.hpp"

namespace leapfield {
namespace {

constexpr double kSecondsPerStretch = 0.005;
/// A shared file system is asked no more often than this.
constexpr double kSecondsBetweenLooks = 0.5;
/// Rewriting what is already stored takes about this share of the time at most.
constexpr double kRewriteShare = 0.01;

const Stopwatch program_clock;
std::atomic<Stop> signalled = Stop::none;

void note_signal(int number) {
  signalled = std::max(signalled.load(), number == SIGUSR1 ? Stop::user_signal : Stop::termination);
}

void catch_signal(int number) {
  struct sigaction action{};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  sigaction(number, &action, nullptr);
}

}  // namespace

const char* describe(Stop stop) {
  constexpr std::array kNames{"nothing", "a STOP file", "run.walltime", "SIGUSR1",
                              "SIGTERM, SIGINT or SIGHUP"};
  return kNames.at(static_cast<int>(stop));
}

void catch_user_signal() { catch_signal(SIGUSR1); }

void catch_termination() {
  catch_signal(SIGTERM);
  catch_signal(SIGINT);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) catch_signal(SIGHUP);  // unless under nohup
}

double seconds_since_start() { return program_clock.seconds(); }

Stop StopConditions::check(const std::vector<std::filesystem::path>& stop_files) const {
  Stop stop = signalled;
  if (stop_files.empty()) return stop;
  const auto is_there = [](const std::filesystem::path& file) { return access(file.c_str(), F_OK) == 0; };
  if (std::ranges::any_of(stop_files, is_there)) stop = std::max(stop, Stop::stop_file);
  // The group that got the signal knows which it was, and that counts in the end.
  return !relay_.empty() && is_there(relay_) ? std::max(stop, Stop::user_signal) : stop;
}

bool StopConditions::is_out_of_time(double now) const {
  if (!walltime_) return false;
  const double for_leaving = std::min(2.0, 0.1 * *walltime_);
  return now + 2 * (longest_stretch_ + longest_checkpoint_) + for_leaving >= *walltime_;
}

void StopConditions::pass_on(Stop stop) const {
  if (!relay_.empty() && (stop == Stop::user_signal || stop == Stop::termination))
    std::ofstream{relay_}.close();
}

Pacer::Pacer(const Communicator& ranks, StopConditions& conditions,
             std::vector<std::filesystem::path> stop_files, double checkpoint_interval)
    : ranks_(ranks),
      conditions_(conditions),
      stop_files_(std::move(stop_files)),
      asked_interval_(checkpoint_interval),
      interval_(checkpoint_interval),
      now_(ranks.max(seconds_since_start())),
      last_checkpoint_(now_) {}

Stop Pacer::poll() {
  const bool looks = ranks_.is_root() && now_ >= next_look_at_files_;
  if (looks) next_look_at_files_ = now_ + kSecondsBetweenLooks;
  const Stop own = looks ? conditions_.check(stop_files_) : conditions_.check({});
  const double clock = seconds_since_start();
  // Ranks that came from other runs of a scan have seen other times, so each judges for itself.
  conditions_.allow_for_trajectories(clock - now_);
  const Stop wish = std::max(own, conditions_.is_out_of_time(clock) ? Stop::walltime : Stop::none);
  std::array<double, 2> agreed{static_cast<double>(wish), clock};
  if (ranks_.size() > 1)
    MPI_Allreduce(MPI_IN_PLACE, agreed.data(), agreed.size(), MPI_DOUBLE, MPI_MAX, ranks_.handle());

  const double spent = std::max(agreed[1] - now_, 1e-9);
  now_ = agreed[1];
  const double fitting =
      static_cast<double>(std::min<Index>(stretch_, 1 << 20)) * std::min(2.0, kSecondsPerStretch / spent);
  stretch_ = std::max<Index>(1, static_cast<Index>(fitting));
  const auto stop = static_cast<Stop>(static_cast<int>(agreed[0]));
  if (ranks_.is_root()) conditions_.pass_on(stop);
  return stop;
}

void Pacer::checkpointed(double rewrite_seconds) {
  last_checkpoint_ = ranks_.max(seconds_since_start());
  conditions_.allow_for_checkpoint(last_checkpoint_ - now_);
  now_ = last_checkpoint_;
  interval_ = std::max(asked_interval_, ranks_.max(rewrite_seconds) / kRewriteShare);
}

}  // namespace leapfield
