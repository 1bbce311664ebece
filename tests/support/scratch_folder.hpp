// A folder that all ranks share, and that goes with the test.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "lattice/communicator.hpp"

namespace leapfield::fixtures {

class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = testing::TempDir() + "leapfield-XXXXXX";
    if (Communicator::world().is_root() && mkdtemp(name.data()) == nullptr)
      ADD_FAILURE() << "cannot make " << name;
    Communicator::world().broadcast(name);
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    Communicator::world().barrier();
    if (Communicator::world().is_root()) std::filesystem::remove_all(path_);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace leapfield::fixtures
