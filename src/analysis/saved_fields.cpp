// The saved configurations that the user names, as ensembles: from runs, their files, or foreign arrays.
#include "analysis/saved_fields.hpp"

#include <fmt/format.h>

#include <numeric>

#include "lattice/input_error.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

ForeignArray open_foreign(const std::filesystem::path& path, const ForeignFormat& format) {
  return {path, format.dataset, format.physics.size, format.physics.action.components, format.axis};
}

/// A foreign file gets the advice that it needs, rather than the bare fact.
void refuse_foreign_file(const std::filesystem::path& path) {
  if (is_directory(path)) return;
  const h5::File file = h5::File::open(path);
  if (!file.has_attribute("format_version")) {
    throw InputError(path.string() +
                     ": this HDF5 file is not part of a leapfield run. To measure another program's array, "
                     "give its lattice and action with --input INPUT, and its name with --dataset NAME.");
  }
  if (file.has("history")) {
    throw InputError(path.string() + ": it holds a history, not configurations. Give the run's folder.");
  }
}

/// A chain of one part, with every configuration that the source holds.
SavedChain survey(const std::filesystem::path& path, const std::optional<ForeignFormat>& foreign,
                  const Communicator& readers) {
  if (!foreign) {
    on_root(readers, [&] { refuse_foreign_file(path); });
    const Configurations stored(path, readers);
    return {physics_of(stored.provenance().input), stored.provenance(), {{path, {}, stored.trajectories()}}};
  }
  if (is_directory(path)) {
    throw InputError(path.string() + ": --input is for HDF5 files of other programs. A run needs none.");
  }
  std::vector<Index> rows;
  together(readers, [&] { rows.resize(open_foreign(path, *foreign).count()); });
  std::iota(rows.begin(), rows.end(), 1);
  return {foreign->physics, std::nullopt, {{path, {}, std::move(rows)}}};
}

/// Files of one run make one chain, unless they hold a trajectory twice.
void join(SavedChain& chain, SavedPart part) {
  const auto start = [](const SavedPart& held) { return held.trajectories.front(); };
  const auto next = std::ranges::upper_bound(chain.parts, start(part), {}, start);
  const bool are_files = !is_directory(part.path) && !is_directory(chain.parts.front().path);
  if (!are_files) refuse_shared_stream(chain.parts.front().path, part.path);
  if (next != chain.parts.end() && start(*next) <= part.trajectories.back())
    refuse_shared_stream(next->path, part.path);
  if (next != chain.parts.begin() && next[-1].trajectories.back() >= start(part)) {
    refuse_shared_stream(next[-1].path, part.path);
  }
  chain.parts.insert(next, std::move(part));
}

/// Keeps the selected rows. The stride runs on from one part into the next.
void select(SavedChain& chain, const Selection& selection) {
  Index skip = 0;
  for (SavedPart& part : chain.parts) {
    const Rows all = Selection{selection.first, selection.last}.among(part.trajectories);
    part.rows = Selection{skip + 1, {}, selection.stride}.among(all.count);
    skip = part.rows[part.rows.count] - all.count;
    part.rows.first += all.first;
    for (Index i = 0; i < part.rows.count; ++i) part.trajectories[i] = part.trajectories[part.rows[i]];
    part.trajectories.resize(part.rows.count);
  }
  std::erase_if(chain.parts, [](const SavedPart& part) { return part.rows.count == 0; });
}

}  // namespace

SavedEnsemble::SavedEnsemble(std::vector<SavedChain> chains, std::optional<ForeignFormat> foreign)
    : chains_(std::move(chains)), foreign_(std::move(foreign)) {
  double spanned = 0;
  for (const SavedChain& chain : chains_) {
    const Index first = count();
    for (const SavedPart& part : chain.parts) {
      places_.push_back({&part, {count(), count() + part.rows.count}});
      trajectories_.insert(trajectories_.end(), part.trajectories.begin(), part.trajectories.end());
    }
    ensemble_.replicas.push_back(count() - first);
    spanned += trajectories_.back() - trajectories_[first];
  }
  if (spanned > 0) ensemble_.spacing = spanned / (count() - std::ssize(chains_));
}

const SavedEnsemble::Place& SavedEnsemble::place_of(Index configuration) const {
  return *std::ranges::upper_bound(places_, configuration, {},
                                   [](const Place& place) { return place.configurations.end; });
}

const std::filesystem::path& SavedEnsemble::path_of(Index configuration) const {
  return place_of(configuration).part->path;
}

const SavedEnsemble::Place& SavedEnsemble::turn_to(Index configuration) {
  const Place& place = place_of(configuration);
  if (open_ && open_part_ == place.part) return place;
  open_.reset();
  if (foreign_) {
    open_.emplace(open_foreign(place.part->path, *foreign_));
  } else {
    open_.emplace(Configurations(place.part->path));
  }
  open_part_ = place.part;
  return place;
}

Range SavedEnsemble::batch_from(Index begin, Index wanted, Index most) {
  const Place& place = turn_to(begin);
  const Rows& rows = place.part->rows;
  Index size = wanted;
  if (foreign_ && rows.stride == 1) {
    // A batch ends where a chunk does, so that no chunk is unpacked twice.
    const Index row = rows[begin - place.configurations.begin];
    const Index chunk = std::get<ForeignArray>(*open_).chunk_rows();
    size = round_up(row + wanted, chunk) - row;
    if (size > most && size - chunk > 0) size -= chunk;
  }
  return {begin,
          std::min(begin + std::clamp<Index>(size, 1, std::max<Index>(most, 1)), place.configurations.end)};
}

void SavedEnsemble::read(Range batch, double* out) {
  const Place& place = turn_to(batch.begin);
  const Rows& rows = place.part->rows;
  const Index at_once = rows.stride == 1 ? batch.size() : 1;
  for (Index i = 0; i < batch.size(); i += at_once) {
    const Index row = rows[batch.begin - place.configurations.begin + i];
    std::visit([&](auto& source) { source.read(Range{row, row + at_once}, out + i * values()); }, *open_);
  }
}

void SavedEnsemble::read(Index configuration, Field& field) {
  together(field.geometry().communicator(), [&] { turn_to(configuration); });
  const Place& place = place_of(configuration);
  const Index row = place.part->rows[configuration - place.configurations.begin];
  std::visit([&](auto& source) { source.read(row, field); }, *open_);
}

std::vector<SavedEnsemble> find_saved(const std::vector<std::string>& paths, const Selection& selection,
                                      const std::optional<ForeignFormat>& foreign,
                                      const Communicator& readers, std::vector<std::string>& warnings) {
  selection.check();
  std::vector<SavedChain> chains;
  for (const std::filesystem::path& path : distinct_runs(paths)) {
    SavedChain chain = survey(path, foreign, readers);
    if (chain.parts.front().trajectories.empty()) {
      warnings.push_back(
          path.string() +
          (foreign ? " holds no configurations."
                   : " holds no configurations (see run.save_every); `leapfield analyze` needs none."));
      continue;
    }
    const auto same = std::ranges::find_if(chains, [&](const SavedChain& held) {
      return !foreign && held.provenance->key == chain.provenance->key;
    });
    if (same == chains.end()) {
      chains.push_back(std::move(chain));
    } else {
      join(*same, std::move(chain.parts.front()));
    }
  }
  for (SavedChain& chain : chains) {
    const std::string name = chain.parts.front().path.string();
    select(chain, selection);
    if (chain.parts.empty()) warnings.push_back(name + " holds no configurations from --first to --last.");
  }
  std::erase_if(chains, [](const SavedChain& chain) { return chain.parts.empty(); });

  std::vector<SavedEnsemble> ensembles;
  for (std::vector<SavedChain>& group : group_by_physics(std::move(chains)))
    ensembles.emplace_back(std::move(group), foreign);
  return ensembles;
}

std::vector<SavedEnsemble> require_saved(const std::vector<std::string>& paths, const Selection& selection,
                                         const std::optional<ForeignFormat>& foreign,
                                         const Communicator& readers, std::vector<std::string>& warnings) {
  std::vector<SavedEnsemble> ensembles = find_saved(paths, selection, foreign, readers, warnings);
  if (ensembles.empty()) throw InputError(warnings.back());
  return ensembles;
}

}  // namespace leapfield
