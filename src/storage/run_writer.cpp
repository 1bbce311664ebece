#include "storage/run_writer.hpp"

#include <fcntl.h>

#include <utility>

#include "storage/stopwatch.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

namespace fs = std::filesystem;

/// A smaller file of configurations is topped up, so that frequent checkpoints do not make many files.
constexpr Index kSmallFileValues = 2 << 20;

}  // namespace

RunWriter::RunWriter(RunFolder folder, const Geometry& geometry, const Provenance& provenance,
                     const Commit& commit)
    : folder_(std::move(folder)), geometry_(geometry), provenance_(provenance), commit_(commit) {
  const Index every = provenance.input.run.save_every;
  next_saved_ = every == 0 ? -1 : round_up(commit.trajectories + 1, every);
  on_root(geometry_.communicator(), [&] {
    fs::create_directories(folder_.configurations());
    fs::create_directories(folder_.drafts());
    for (const char* name : {"history.h5", "configurations.h5", "checkpoint.h5"})
      fs::remove(folder_.drafts() / name);
    history_.emplace(folder_, provenance_, commit_);
  });
}

RunWriter::~RunWriter() {
  history_.reset();
  configurations_.reset();
  std::error_code ignored;
  if (geometry_.communicator().is_root()) fs::remove_all(folder_.drafts(), ignored);
}

std::optional<ConfigurationFile> RunWriter::last_file() const {
  const std::string path = from_root(geometry_.communicator(), [&] {
    const std::vector<fs::path> files = folder_.configuration_files();
    return files.empty() ? "" : files.back().string();
  });
  if (path.empty()) return {};
  ConfigurationFile file = open_together(path, geometry_.communicator());
  if (file.provenance().key != provenance_.key)
    throw FileError(path, "it belongs to another run. Move it away.");
  return file;
}

bool RunWriter::recover() {
  const Communicator& ranks = geometry_.communicator();
  bool has_excess = false;
  on_root(ranks, [&] {
    const History history(folder_.history());
    has_excess = history.rows(Phase::warmup) != commit_.warmup || history.rows() != commit_.trajectories;
    if (has_excess || commit_.trajectories < provenance_.input.run.trajectories) history_->begin();
  });
  while (const std::optional<ConfigurationFile> file = last_file()) {
    const std::vector<Index>& held = file->trajectories();
    const Index kept = std::ranges::upper_bound(held, commit_.trajectories) - held.begin();
    if (kept == file->count()) break;
    has_excess = true;
    if (kept == 0) {
      on_root(ranks, [&] {
        fs::remove(file->file().path());
        Descriptor(folder_.configurations(), O_RDONLY).sync();
      });
      continue;
    }
    configurations_target_ = file->file().path();
    configurations_.emplace(folder_.drafts() / "configurations.h5", geometry_, provenance_, kept)
        .copy(*file, kept);
    break;
  }
  return ranks.any(has_excess);
}

void RunWriter::begin_configurations(Index first_trajectory) {
  const RunSettings& run = provenance_.input.run;
  const Index values = provenance_.input.action.components * geometry_.volume();
  const std::optional<ConfigurationFile> last = values < kSmallFileValues ? last_file() : std::nullopt;
  const Index kept = last && last->count() * values < kSmallFileValues ? last->count() : 0;
  const Index to_come = std::max<Index>(0, run.trajectories - first_trajectory) / run.save_every + 1;
  configurations_target_ = kept > 0 ? last->file().path() : folder_.configuration_file(first_trajectory);
  configurations_.emplace(folder_.drafts() / "configurations.h5", geometry_, provenance_, kept + to_come);
  const Stopwatch watch;
  if (kept > 0) configurations_->copy(*last, kept);
  top_up_seconds_ = kept * values > kSmallFileValues / 4 ? watch.seconds() : 0;
}

void RunWriter::record(const Row& row, const Field& field) {
  if (history_) history_->append(row);
  if (row.trajectory.number != next_saved_ || row.trajectory.phase == Phase::warmup) return;
  if (!configurations_) begin_configurations(next_saved_);
  configurations_->append(next_saved_, field);
  next_saved_ += provenance_.input.run.save_every;
  ++newly_saved_;
}

void RunWriter::keep_previous_checkpoint() const {
  if (!fs::exists(folder_.checkpoint())) return;
  // A second name keeps checkpoint.h5 in place for readers, where the file system has such a thing.
  std::error_code no_link;
  const fs::path link = folder_.drafts() / "previous.h5";
  fs::remove(link);
  fs::create_hard_link(folder_.checkpoint(), link, no_link);
  fs::rename(no_link ? folder_.checkpoint() : link, folder_.previous_checkpoint());
}

void RunWriter::commit(const Field& field, const Tally& tally, const std::string& chain_state) {
  const Communicator& ranks = geometry_.communicator();
  // All three files are on the disk before any is published, so that a full disk changes nothing.
  if (configurations_) {
    configurations_->finish();
    commit_.configurations += std::exchange(newly_saved_, 0);
    commit_.configurations_checksum =
        static_cast<Index>(commit_.configurations_checksum + configurations_->appended_checksum());
  }
  on_root(ranks, [&] { history_->finish(commit_); });
  MPI_Bcast(&commit_, sizeof commit_, MPI_BYTE, 0, ranks.handle());
  ConfigurationWriter checkpoint(folder_.drafts() / "checkpoint.h5", geometry_, provenance_, 1);
  write_checkpoint(checkpoint.draft().file(), {commit_, tally, chain_state});
  checkpoint.append(commit_.trajectories, field);
  checkpoint.finish();

  if (configurations_) configurations_->draft().publish(configurations_target_);
  configurations_.reset();
  on_root(ranks, [&] {
    history_->publish();
    keep_previous_checkpoint();
  });
  checkpoint.draft().publish(folder_.checkpoint());
}

double RunWriter::rewrite_seconds() const {
  return top_up_seconds_ + (history_ ? history_->rewrite_seconds() : 0);
}

}  // namespace leapfield
