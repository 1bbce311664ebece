// What a run says on stderr as it goes: a bar on a terminal, and ever rarer lines in a log.
#pragma once

#include <string>

#include "storage/run_lock.hpp"

namespace leapfield {

class ProgressDisplay {
 public:
  /// Says nothing unless it `speaks`. A run of a scan has a `name`, which begins its lines, and gets no bar.
  ProgressDisplay(bool speaks, const std::string& name);
  ~ProgressDisplay() { clear(); }

  void say(const std::string& line);
  void warn(const std::string& line) { say("warning: " + line); }
  /// Shows it if that is due. `now` is in seconds.
  void update(double now, const Heartbeat& heartbeat, double acceptance);
  /// Takes the bar off the terminal.
  void clear();

 private:
  bool speaks_;
  bool has_bar_;
  bool is_bar_shown_ = false;
  std::string prefix_;
  double next_time_ = 0;
  double pause_ = 2;
};

}  // namespace leapfield
