// Files that commands write for the user: whole or not at all, and never over a source.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace leapfield {

/// Throws InputError if `output` is a folder, one of `sources`, or a part of any run. `option` is for the
/// message.
void check_destination(const std::filesystem::path& output, std::span<const std::string> sources,
                       std::string_view option);

/// Has `write` make a file under another name, which it then takes. Makes the folders above it too.
void publish(const std::filesystem::path& output,
             const std::function<void(const std::filesystem::path&)>& write);

/// Publishes the text that `write` hands to its argument, piece by piece; compressed, if `gzip`.
using TextSink = std::function<void(std::string_view)>;
void publish_text(const std::filesystem::path& output, const std::function<void(const TextSink&)>& write,
                  bool gzip = false);

}  // namespace leapfield
