// An HDF5 file that gets its real name only when it is whole and on the disk.
#pragma once

#include <optional>

#include "storage/descriptor.hpp"
#include "storage/hdf5.hpp"

namespace leapfield {

/// All but `wrote` is collective over the writers. A draft that is never published is removed.
class Draft {
 public:
  Draft(const std::filesystem::path& path, const Communicator& writers);

  h5::File& file() { return file_; }
  /// Counts written bytes, and keeps the disk busy with them so that `finish` has little to wait for.
  void wrote(Index bytes);
  /// Closes the file, and waits for the disk.
  void finish();
  /// After `finish`: replaces `target` in one step. Whoever has the old one open keeps it.
  void publish(const std::filesystem::path& target);

 private:
  struct Remover {
    std::filesystem::path path;
    ~Remover();
  };

  Communicator writers_;
  Remover remover_;
  h5::File file_;
  std::optional<Descriptor> descriptor_;
  Index waiting_bytes_ = 0;
};

}  // namespace leapfield
