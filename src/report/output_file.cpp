// Files that commands write for the user: whole or not at all, and never over a source.
#include "report/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <cstring>

#include "lattice/input_error.hpp"
#include "storage/file_error.hpp"
#include "storage/run_folder.hpp"

namespace leapfield {

namespace fs = std::filesystem;

void check_destination(const fs::path& output, std::span<const std::string> sources,
                       std::string_view option) {
  const auto refuse = [&](std::string_view what) {
    throw InputError(
        fmt::format("{}: \"{}\" {}. Give the name of another file.", option, output.string(), what));
  };
  if (!output.has_filename() || fs::is_directory(output)) refuse("is a folder");
  if (fs::exists(output) && !fs::is_regular_file(output)) refuse("is not an ordinary file");
  const fs::path target = fs::weakly_canonical(fs::absolute(output));
  for (const std::string& source : sources) {
    if (target == fs::weakly_canonical(fs::absolute(source))) refuse("is being read");
  }
  const RunFolder here{target.parent_path()};
  const RunFolder above{here.path.parent_path()};
  const bool is_named_as_a_part =
      target == here.history() || target == here.checkpoint() || target == here.previous_checkpoint();
  if ((is_named_as_a_part && here.holds_run()) ||
      (here.path == above.configurations() && above.holds_run())) {
    refuse("belongs to a run");
  }
}

void publish(const fs::path& output, const std::function<void(const fs::path&)>& write) {
  if (output.has_parent_path()) fs::create_directories(output.parent_path());
  const fs::path draft = output.parent_path() / fmt::format(".{}.{}", output.filename().string(), getpid());
  try {
    write(draft);
    fs::rename(draft, output);
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
}

void publish_text(const fs::path& output, const std::function<void(const TextSink&)>& write, bool gzip) {
  publish(output, [&](const fs::path& draft) {
    const auto check = [&](bool succeeded) {
      if (!succeeded) throw FileError(output, fmt::format("cannot write the file: {}", std::strerror(errno)));
    };
    // "T" has zlib write the bytes as they are.
    std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(draft.c_str(), gzip ? "wb1" : "wbT"), gzclose);
    check(file != nullptr);
    gzbuffer(file.get(), 1 << 18);
    write([&](std::string_view text) {
      check(gzfwrite(text.data(), 1, text.size(), file.get()) == text.size());
    });
    check(gzclose(file.release()) == Z_OK);
  });
}

}  // namespace leapfield
