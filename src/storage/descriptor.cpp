#include "storage/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "storage/file_error.hpp"

namespace leapfield {

Descriptor::Descriptor(const std::filesystem::path& path, int flags)
    : path_(path), number_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (number_ < 0) fail("open it");
}

Descriptor::~Descriptor() { close(number_); }

void Descriptor::sync() const {
  // Some file systems cannot sync a folder, and say so with EINVAL.
  if (fsync(number_) != 0 && errno != EINVAL) fail("write it to the disk");
}

void Descriptor::fail(const std::string& what) const {
  const std::string cause = std::strerror(errno);
  throw FileError(path_, "cannot " + what + ": " + cause);
}

}  // namespace leapfield
