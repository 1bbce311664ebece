// Times the storage of a run, with no sampling between its rows, beside a plain write and fsync of as many
// bytes.
//
//   storage_benchmark FOLDER
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include "run/resources.hpp"
#include "storage/run_writer.hpp"
#include "storage/stopwatch.hpp"
#include "support/fixtures.hpp"

namespace leapfield {
namespace {

namespace fs = std::filesystem;

double plain_write_seconds(const fs::path& path, Index bytes) {
  const std::vector<char> block(1 << 20, 'x');
  const Stopwatch watch;
  const Descriptor file(path, O_WRONLY | O_CREAT | O_EXCL);
  for (Index written = 0; written < bytes; written += std::ssize(block)) {
    if (write(file.number(), block.data(), block.size()) < 0) file.fail("write it");
  }
  file.sync();
  const double seconds = watch.seconds();
  fs::remove(path);
  return seconds;
}

void time_storage(const fs::path& parent, const LatticeSize& size, Index trajectories) {
  const RunFolder folder{parent / fmt::format("storage-benchmark-{}", getpid())};
  const Geometry geometry(size, Communicator::self());
  const Field field = fixtures::noise(geometry, 1, 1);
  Provenance provenance{
      .input = {.size = size, .action = fixtures::phi4(1, 1), .run = {.trajectories = trajectories}},
      .recipe = Recipe()};
  Row row{.trajectory = {Phase::production, 0}, .summary = {.magnetization = {0}}};

  // A virtual machine is slow to use memory for the first time, which would count against whoever writes
  // first.
  plain_write_seconds(folder.path, static_cast<Index>(disk_needed(provenance.input)));

  const Stopwatch watch;
  std::optional<RunWriter> writer(std::in_place, folder, geometry, provenance, Commit());
  writer->commit(field, {}, "{}");
  while (++row.trajectory.number <= trajectories) writer->record(row, field);
  writer->commit(field, {}, "{}");
  const double seconds = watch.seconds();

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);

  const Commit commit = writer->committed();
  ++provenance.input.run.trajectories;
  writer.emplace(folder, geometry, provenance, commit).recover();
  const double rewrite = writer->rewrite_seconds();
  writer.reset();

  Index bytes = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder.path))
    bytes += entry.is_regular_file() ? entry.file_size() : 0;
  const std::size_t files = folder.configuration_files().size();
  fs::remove_all(folder.path);
  const double plain = plain_write_seconds(folder.path, bytes);

  fmt::print(
      "{} × {}: {:.2f} GB, {} configuration files, {:.2f} s; plain {:.2f} s; ratio {:.2f}; rewriting the "
      "history {:.2f} s; "
      "peak memory so far {} MB\n",
      size_name(size), trajectories, 1e-9 * static_cast<double>(bytes), files, seconds, plain,
      seconds / plain, rewrite, usage.ru_maxrss / 1024);
}

}  // namespace
}  // namespace leapfield

int main(int argc, char** argv) {
  const leapfield::MpiSession session;
  const char* folder = argc > 1 ? argv[1] : ".";
  // The manual's test sets this, to see that the benchmark works.
  const int shortening = std::getenv("LEAPFIELD_QUICK") != nullptr ? 100 : 1;
  leapfield::time_storage(folder, {16, 16}, 10'000'000 / shortening);
  leapfield::time_storage(folder, {128, 128, 128}, 1000 / shortening);
}
