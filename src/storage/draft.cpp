#include "storage/draft.hpp"

#include <fcntl.h>

#include <cerrno>
#include <cstdio>

#include "storage/together.hpp"

namespace leapfield {

Draft::Remover::~Remover() {
  if (!path.empty()) std::remove(path.c_str());
}

Draft::Draft(const std::filesystem::path& path, const Communicator& writers)
    : writers_(writers), remover_{writers.is_root() ? path : ""}, file_(h5::File::create(path, writers)) {
  // Every rank has its own, since a sync reaches only the pages of one node.
  together(writers_, [&] { descriptor_.emplace(path, O_WRONLY); });
}

void Draft::wrote(Index bytes) {
  constexpr Index kBytesAtOnce = 32 << 20;
  waiting_bytes_ += bytes;
  if (waiting_bytes_ < kBytesAtOnce) return;
  waiting_bytes_ = 0;
  // A failure that is reported here is not reported again by the sync.
  const int result =
      sync_file_range(descriptor_->number(), 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE);
  if (result != 0 && (errno == EIO || errno == ENOSPC || errno == EDQUOT))
    descriptor_->fail("write it to the disk");
}

void Draft::finish() {
  // Every rank must have written its part before any syncs.
  together(writers_, [&] { file_.close(); });
  together(writers_, [&] { descriptor_->sync(); });
}

void Draft::publish(const std::filesystem::path& target) {
  on_root(writers_, [&] {
    if (std::rename(file_.path().c_str(), target.c_str()) != 0)
      descriptor_->fail("rename it to " + target.string());
    remover_.path.clear();
    Descriptor(target.parent_path(), O_RDONLY).sync();
  });
}

}  // namespace leapfield
