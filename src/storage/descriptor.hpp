// An open file or folder of the operating system.
#pragma once

#include <filesystem>

namespace leapfield {

class Descriptor {
 public:
  /// `flags` are those of open(2). Throws FileError.
  Descriptor(const std::filesystem::path& path, int flags);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int number() const { return number_; }
  /// Returns once all that was written is on the disk. Throws FileError.
  void sync() const;
  /// Throws FileError with the present errno.
  [[noreturn]] void fail(const std::string& what) const;

 private:
  std::filesystem::path path_;
  int number_;
};

}  // namespace leapfield
