#include "run/progress_display.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "input/duration.hpp"

namespace leapfield {

ProgressDisplay::ProgressDisplay(bool speaks, const std::string& name)
    : speaks_(speaks),
      has_bar_(name.empty() && isatty(STDERR_FILENO) != 0),
      prefix_(name.empty() ? "" : name + ": ") {}

void ProgressDisplay::clear() {
  if (is_bar_shown_) std::fputs("\r\x1b[K", stderr);
  is_bar_shown_ = false;
}

void ProgressDisplay::say(const std::string& line) {
  clear();
  if (speaks_) std::fputs((prefix_ + line + '\n').c_str(), stderr);
}

void ProgressDisplay::update(double now, const Heartbeat& heartbeat, double acceptance) {
  if (!speaks_ || now < next_time_) return;
  const bool is_first = next_time_ == 0;
  pause_ = has_bar_ ? 0.2 : std::min(2 * pause_, 600.0);
  next_time_ = now + pause_;
  if (is_first) return;

  std::string line = fmt::format("warm-up: {} trajectories", heartbeat.warmup);
  if (heartbeat.trajectories > 0 && heartbeat.rate > 0) {
    constexpr Index kWidth = 20;
    const Index filled = std::min(kWidth, kWidth * heartbeat.trajectories / heartbeat.target);
    const double left = static_cast<double>(heartbeat.target - heartbeat.trajectories) / heartbeat.rate;
    line = fmt::format("{}{}/{}, acceptance {:.2f}, {} left",
                       has_bar_ ? fmt::format("[{:<{}}] ", std::string(filled, '#'), kWidth) : "",
                       heartbeat.trajectories, heartbeat.target, acceptance, readable_duration(left));
  }
  if (!has_bar_) return say(line);
  std::fputs(('\r' + line + "\x1b[K").c_str(), stderr);
  is_bar_shown_ = true;
}

}  // namespace leapfield
