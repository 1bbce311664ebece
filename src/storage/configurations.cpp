#include "storage/configurations.hpp"

#include "storage/history.hpp"
#include "storage/run_folder.hpp"
#include "storage/together.hpp"

namespace leapfield {

Configurations::Configurations(const std::filesystem::path& source, const Communicator& readers) {
  const std::vector<std::filesystem::path> files = paths_from_root(readers, [&] {
    return is_directory(source) ? RunFolder{source}.configuration_files() : std::vector{source};
  });
  together(readers, [&] {
    if (files.empty()) provenance_ = History(source).provenance();
    for (const std::filesystem::path& path : files) {
      const ConfigurationFile file(path);
      if (!parts_.empty() && file.provenance().key != provenance_.key) {
        throw FileError(path, "it belongs to another run than " + parts_.back().path.string());
      }
      if (!parts_.empty() && file.trajectories().front() <= trajectories_.back()) {
        throw FileError(path, "it repeats trajectories of " + parts_.back().path.string());
      }
      provenance_ = file.provenance();
      parts_.push_back({path, {count(), count() + file.count()}});
      trajectories_.insert(trajectories_.end(), file.trajectories().begin(), file.trajectories().end());
    }
  });
  // The last file may have grown while the ranks were opening it.
  trajectories_.resize(static_cast<Index>(-readers.max(static_cast<double>(-count()))));
}

const Configurations::Part& Configurations::turn_to(Index configuration) {
  const auto end_of = [](const Part& part) { return part.configurations.end; };
  const Part& part = parts_.at(std::ranges::upper_bound(parts_, configuration, {}, end_of) - parts_.begin());
  if (!open_ || open_->file().path() != part.path) open_.emplace(part.path);
  if (open_->count() < part.configurations.size()) throw FileError(part.path, "it was cut while being read");
  return part;
}

void Configurations::read(Range configurations, double* out) {
  const Index values = provenance_.input.action.components * volume_of(provenance_.input.size);
  while (configurations.size() > 0) {
    const Range held = turn_to(configurations.begin).configurations;
    const Range piece{configurations.begin - held.begin, std::min(configurations.end, held.end) - held.begin};
    open_->read(piece, out);
    out += piece.size() * values;
    configurations.begin += piece.size();
  }
}

void Configurations::read(Index configuration, Field& field) {
  const Index first = turn_to(configuration).configurations.begin;
  open_->read(configuration - first, field);
}

}  // namespace leapfield
