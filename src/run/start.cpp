#include "run/start.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "input/value.hpp"
#include "lattice/input_error.hpp"
#include "run/identity.hpp"
#include "storage/history.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

namespace fs = std::filesystem;

void refuse_changes(const Input& stored, const Input& input) {
  const std::optional<Change> change = first_change(stored, input);
  if (!change) return;
  throw InputError(fmt::format(
      "{} is {}, but the run in {} has {}, and a chain cannot change on its way. Put the value back, or give "
      "another run.output (with run.start = {} to begin from this run's field).",
      change->key, change->asked, *input.run.output, change->stored, to_toml(Value{*input.run.output})));
}

/// The last field of run.start.
struct StartField {
  h5::File file;
  h5::Dataset phi;
  Index last;
};

StartField open_start(const Input& input) {
  const fs::path path =
      fs::is_directory(input.run.start) ? RunFolder{input.run.start}.checkpoint() : fs::path(input.run.start);
  if (!fs::exists(path)) {
    throw InputError(fmt::format(
        R"(run.start: there is no {}. Give "cold", "hot", a run or a configuration file.)", path.string()));
  }
  const h5::File file = h5::File::open(path);
  const h5::Shape shape = file.has("phi") ? file.dataset("phi").shape() : h5::Shape();
  const h5::Shape wanted = block_box(Block(input.size, {1, 1}, 0), {}, {0, input.action.components}).count;
  if (shape.empty() || shape[0] == 0 ||
      !std::equal(shape.begin() + 1, shape.end(), wanted.begin() + 1, wanted.end())) {
    throw InputError(
        fmt::format("run.start: lattice.size and action.components ask for a dataset phi of shape [n, {}], "
                    "and {} has {}.",
                    fmt::join(wanted.begin() + 1, wanted.end(), ", "), path.string(),
                    shape.empty() ? "none" : fmt::format("[{}]", fmt::join(shape, ", "))));
  }
  return {file, file.dataset("phi"), shape[0] - 1};
}

/// Returns where the field came from.
std::string read_start(const Input& input, Field& field) {
  const Communicator& ranks = field.geometry().communicator();
  std::optional<StartField> start;
  std::optional<ConfigurationFile> checked;
  together(ranks, [&] {
    start.emplace(open_start(input));
    if (start->file.has("checksum")) checked.emplace(start->file.path());
  });
  std::string which = fmt::format("row {}", start->last);
  if (checked) {
    checked->read(checked->count() - 1, field);
    which = fmt::format("trajectory {}", checked->trajectories().back());
  } else {
    read_block(start->phi, start->last, field);
  }
  together(ranks, [&] {
    for (int a = 0; a < field.components(); ++a) {
      if (std::ranges::all_of(field.local(a), [](double value) { return std::isfinite(value); })) continue;
      throw InputError(fmt::format("run.start: the field in {} is not finite.", start->file.path().string()));
    }
  });
  return from_root(ranks,
                   [&] { return fmt::format("{} of {}", which, fs::absolute(start->file.path()).string()); });
}

Index draw_seed(const Communicator& ranks) {
  std::random_device system;
  // A double holds it exactly, in JSON and on its way to the other ranks.
  const Index seed = std::uniform_int_distribution<Index>(1, Index{1} << 52)(system);
  return static_cast<Index>(ranks.max(ranks.is_root() ? static_cast<double>(seed) : 0));
}

}  // namespace

Beginning begin_chain(const Input& input, const Geometry& geometry, const Action& action) {
  Beginning beginning{.provenance = {.input = input, .origin = input.run.start}};
  Provenance& provenance = beginning.provenance;
  if (!input.run.seed) provenance.input.run.seed = draw_seed(geometry.communicator());
  std::string start = input.run.start;
  std::optional<Field> field;  // The chain cannot be made before its key, which depends on this field.
  if (input.run.starts_from_file()) {
    const std::string place = read_start(input, field.emplace(geometry, action.components));
    start = fmt::format("{:016x}", checksum_of(*field));
    provenance.origin = fmt::format("{}, checksum {}", place, start);
  }
  provenance.key = random_key(provenance.input, start);
  beginning.chain = std::make_unique<Chain>(geometry, action, input.request, provenance.key);
  if (start == "hot") beginning.chain->start_hot();
  if (field) {
    beginning.chain->field().copy_from(*field);
    field.reset();
    beginning.chain->start_from_field();
  }
  return beginning;
}

Beginning resume_chain(const Input& input, const Geometry& geometry, const Action& action) {
  Beginning beginning;
  const auto load = [&](const ConfigurationFile& file, const Checkpoint& checkpoint) {
    const Provenance& stored = file.provenance();
    refuse_changes(stored.input, input);
    if (!beginning.chain || beginning.provenance.key != stored.key) {
      beginning.chain = std::make_unique<Chain>(geometry, action, input.request, stored.key);
    }
    beginning.provenance = stored;
    beginning.provenance.input = input;
    beginning.provenance.input.run.seed = stored.input.run.seed;
    beginning.stored_target = stored.input.run.trajectories;
    beginning.checkpoint = checkpoint;
    file.read(0, beginning.chain->field());
  };
  beginning.damage = with_checkpoint({*input.run.output}, geometry.communicator(), load);
  beginning.chain->resume(beginning.checkpoint.chain_state);
  return beginning;
}

std::optional<Commit> check_output(const Input& input) {
  const RunFolder folder{*input.run.output};
  if (fs::exists(folder.path) && !fs::is_directory(folder.path)) {
    throw InputError(fmt::format("run.output: {} is a file. Give a folder.", folder.path.string()));
  }
  if (folder.has_checkpoint()) {
    Commit commit;
    with_checkpoint(folder, Communicator::self(),
                    [&](const ConfigurationFile& file, const Checkpoint& checkpoint) {
                      refuse_changes(file.provenance().input, input);
                      commit = checkpoint.commit;
                    });
    return commit;
  }
  // A job that was killed in its very first commit leaves a history without rows.
  const auto has_rows = [](const History& history) {
    return history.rows(Phase::warmup) + history.rows() > 0;
  };
  if (!folder.configuration_files().empty() ||
      (fs::exists(folder.history()) && has_rows(History(folder.path)))) {
    throw InputError(
        fmt::format("run.output: {} holds data but no checkpoint, so it can be neither resumed nor "
                    "overwritten. Give another folder.",
                    folder.path.string()));
  }
  if (input.run.starts_from_file()) open_start(input);
  return {};
}

}  // namespace leapfield
