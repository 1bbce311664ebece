#include "run/verification.hpp"

#include <fmt/format.h>

#include <cmath>

#include "lattice/process_grid.hpp"
#include "observables/summary.hpp"
#include "storage/checkpoint.hpp"
#include "storage/history.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

namespace fs = std::filesystem;

constexpr Index kBatchValues = 1 << 17;

/// The actions that one file's configurations have.
struct Recomputed {
  fs::path file;
  std::vector<Index> trajectories;
  std::vector<double> actions;
};

/// Checks every configuration against its checksum on the way. Only the root's result counts.
Recomputed recompute(const ConfigurationFile& file, const Communicator& world) {
  const Input& input = file.provenance().input;
  const Index values = volume_of(input.size) * input.action.components;
  Recomputed result{file.file().path(), file.trajectories()};
  const auto work = [&](const Communicator& ranks) {
    const Geometry geometry(input.size, ranks);
    const Action action = make_action(input);
    Surveyor surveyor(geometry, action);
    Field field(geometry, action.components);
    Summary summary;
    const Index batch = kBatchValues / values;
    std::vector<double> buffer(batch * values);
    for (Index i = 0; i < file.count(); ++i) {
      if (batch == 0) file.read(i, field);
      if (batch > 0 && i % batch == 0) file.read({i, std::min(i + batch, file.count())}, buffer.data());
      for (int a = 0; batch > 0 && a < action.components; ++a) {
        std::copy_n(&buffer[i % batch * values + a * geometry.volume()], geometry.volume(), field.data(a));
      }
      surveyor.summarise(field, summary);
      result.actions.push_back(summary.action);
    }
  };
  if (values > kBatchValues && best_grid(input.size, world.size())) {
    work(world);
  } else {
    on_root(world, [&] { work(Communicator::self()); });
  }
  return result;
}

/// Checks every column, and returns the checksum of the rows that `commit` covers.
Checksum check_columns(const History& history, const Commit& commit) {
  Checksum sum = 0;
  for (const Phase phase : {Phase::warmup, Phase::production}) {
    for (const Column& column : kColumns) {
      const Index width = column.per_component ? history.provenance().input.action.components : 1;
      history.stream(column, phase, [&](Range rows, auto values) {
        const Index covered = std::clamp<Index>(commit.rows(phase) - rows.begin, 0, rows.size());
        sum += checksum_of(values.first(covered * width), rows.begin * width);
      });
    }
    history.stream_as<Index>(column_named("trajectory"), phase,
                             [&](Range rows, std::span<const Index> numbers) {
                               for (Index row = rows.begin; row < rows.end; ++row) {
                                 if (numbers[row - rows.begin] != row + 1)
                                   throw FileError(history.path(), "its trajectories are not 1, 2, 3, ...");
                               }
                             });
  }
  return sum;
}

class Verifier {
 public:
  explicit Verifier(const Communicator& world) : world_(world) {}

  Verdict of_file(const fs::path& path) {
    attempt([&] {
      bool has_fields = false;
      together(world_, [&] { has_fields = h5::File::open(path).has("phi"); });
      if (has_fields) return check_configurations(path);
      on_root(world_, [&] { check_history(path); });
    });
    return verdict_;
  }

  /// In this order, a run that is going can only be further on in the later files.
  Verdict of_run(const RunFolder& folder) {
    if (world_.any(fs::exists(folder.previous_checkpoint())))
      attempt([&] { check_checkpoint(folder.previous_checkpoint()); });
    attempt([&] { check_checkpoint(folder.checkpoint()); });
    const std::size_t problems = verdict_.problems.size();
    for (const fs::path& file : paths_from_root(world_, [&] { return folder.configuration_files(); }))
      attempt([&] { check_configurations(file); });
    if (commit_ && verdict_.problems.size() == problems) attempt([&] { check_completeness(folder); });
    attempt([&] { on_root(world_, [&] { check_history(folder.history()); }); });
    return verdict_;
  }

 private:
  void attempt(const std::function<void()>& check) {
    try {
      check();
    } catch (const std::runtime_error& error) {
      verdict_.problems.emplace_back(error.what());
    }
  }

  void check_key(const fs::path& path, const Provenance& provenance) {
    if (key_.value_or(provenance.key) != provenance.key) throw FileError(path, "it belongs to another run");
    key_ = provenance.key;
  }

  void check_checkpoint(const fs::path& path) {
    const ConfigurationFile file = open_together(path, world_);
    check_key(path, file.provenance());
    together(world_, [&] { commit_ = read_checkpoint(file.file()).commit; });
    checkpoints_.push_back(recompute(file, world_));
  }

  void check_configurations(const fs::path& path) {
    const ConfigurationFile file = open_together(path, world_);
    check_key(path, file.provenance());
    if (file.trajectories().front() <= last_trajectory_)
      throw FileError(path, "it repeats trajectories of the file before");
    last_trajectory_ = file.trajectories().back();
    saved_.push_back(recompute(file, world_));
    verdict_.configurations += file.count();
    for (Index i = 0; commit_ && i < file.count() && file.trajectories()[i] <= commit_->trajectories; ++i) {
      ++committed_count_;
      committed_checksum_ += file.checksum(i);
    }
  }

  void check_completeness(const RunFolder& folder) const {
    if (committed_count_ != commit_->configurations) {
      throw FileError(folder.configurations(),
                      fmt::format("it holds {} of the {} configurations that the run saved", committed_count_,
                                  commit_->configurations));
    }
    if (committed_checksum_ != static_cast<Checksum>(commit_->configurations_checksum)) {
      throw FileError(folder.configurations(), "its configurations are not those that the run saved");
    }
  }

  void check_history(const fs::path& path) {
    const History history(path);
    check_key(path, history.provenance());
    verdict_.trajectories = history.rows();
    const Checksum sum = check_columns(history, commit_.value_or(Commit()));
    if (commit_ && sum != static_cast<Checksum>(commit_->history_checksum)) {
      throw FileError(path, "it does not hold the rows that the checkpoint follows");
    }
    history.stream_as<double>(column_named("action"), Phase::production,
                              [&](Range rows, std::span<const double> recorded) {
                                for (const Recomputed& file : checkpoints_) compare(file, rows, recorded);
                                for (const Recomputed& file : saved_)
                                  verdict_.compared += compare(file, rows, recorded);
                              });
  }

  /// Returns how many of the file's configurations lie in these rows.
  static Index compare(const Recomputed& file, Range rows, std::span<const double> recorded) {
    const auto position = [&](Index row) {
      return std::ranges::upper_bound(file.trajectories, row) - file.trajectories.begin();
    };
    const Range inside{position(rows.begin), position(rows.end)};
    for (Index i = inside.begin; i < inside.end; ++i) {
      const double expected = recorded[file.trajectories[i] - 1 - rows.begin];
      if (std::abs(file.actions[i] - expected) <= 1e-9 * (1 + std::abs(expected))) continue;
      throw FileError(file.file,
                      fmt::format("the configuration of trajectory {} has S/V = {}, and the history has {}",
                                  file.trajectories[i], file.actions[i], expected));
    }
    return inside.size();
  }

  const Communicator& world_;
  Verdict verdict_;
  std::optional<RandomKey> key_;
  std::optional<Commit> commit_;
  std::vector<Recomputed> checkpoints_;
  std::vector<Recomputed> saved_;
  Index last_trajectory_ = -1;
  Index committed_count_ = 0;
  Checksum committed_checksum_ = 0;
};

}  // namespace

Verdict verify_run(const fs::path& source, const Communicator& world) {
  Verifier verifier(world);
  return fs::is_directory(source) ? verifier.of_run({source}) : verifier.of_file(source);
}

}  // namespace leapfield
