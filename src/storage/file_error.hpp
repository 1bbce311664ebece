// The failure of anything that is done to a file.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace leapfield {

/// A file that is damaged, foreign, or cannot be read or written: exit status 1.
class FileError : public std::runtime_error {
 public:
  FileError(const std::filesystem::path& file, const std::string& cause)
      : std::runtime_error(file.string() + ": " + cause) {}
};

}  // namespace leapfield
