#include "storage/history.hpp"

#include <fmt/format.h>

#include "storage/run_folder.hpp"

namespace leapfield {
namespace {

constexpr Index kBatchValues = 1 << 16;

}  // namespace

std::string Column::dataset(Phase phase) const {
  return fmt::format("{}/{}", phase == Phase::warmup ? "warmup" : group, name);
}

h5::Box Column::box(Range rows, int components) const {
  if (per_component) return {{rows.begin, 0}, {rows.size(), components}};
  return {{rows.begin}, {rows.size()}};
}

const Column& column_named(std::string_view name) {
  const auto found = std::ranges::find(kColumns, name, &Column::name);
  if (found == kColumns.end()) throw std::invalid_argument(fmt::format("the history has no column {}", name));
  return *found;
}

History::History(const std::filesystem::path& source)
    : file_(h5::File::open(is_directory(source) ? RunFolder{source}.history() : source)),
      provenance_(read_provenance(file_)) {
  if (file_.has("phi"))
    throw FileError(path(), "it holds configurations, not a history. Give the run's folder.");
  for (const Phase phase : {Phase::warmup, Phase::production}) {
    const h5::Shape shape = file_.dataset(kColumns.front().dataset(phase)).shape();
    if (shape.size() != 1 || shape[0] > static_cast<Index>(file_size(path()))) {
      throw FileError(path(), "it is damaged: its trajectories have an impossible shape");
    }
    rows_[static_cast<int>(phase)] = shape[0];
  }
}

template <class T>
void History::stream_as(const Column& column, Phase phase,
                        const std::function<void(Range, std::span<const T>)>& use) const {
  const int components = provenance_.input.action.components;
  const Index width = column.per_component ? components : 1;
  const h5::Dataset dataset = file_.dataset(column.dataset(phase));
  const auto damaged = [&](const char* how) {
    return FileError(path(), fmt::format("{} is damaged: {}", column.dataset(phase), how));
  };
  if (dataset.shape() != column.box({0, rows(phase)}, components).count)
    throw damaged("it has the wrong shape");
  const Index batch = kBatchValues / width;
  std::vector<T> values;
  Checksum sum = 0;
  for (Index first = 0; first < rows(phase); first += batch) {
    const Range range{first, std::min(first + batch, rows(phase))};
    values.resize(range.size() * width);
    dataset.read(column.box(range, components), values.data());
    sum += checksum_of(std::span<const T>(values), first * width);
    use(range, values);
  }
  if (sum != static_cast<Checksum>(dataset.integer("checksum")))
    throw damaged("it does not match its checksum");
}

template void History::stream_as(const Column&, Phase,
                                 const std::function<void(Range, std::span<const double>)>&) const;
template void History::stream_as(const Column&, Phase,
                                 const std::function<void(Range, std::span<const Index>)>&) const;

std::vector<double> History::column(std::string_view name, Phase phase) const {
  const Column& wanted = column_named(name);
  std::vector<double> all;
  all.reserve(rows(phase) * (wanted.per_component ? provenance_.input.action.components : 1));
  const auto append = [&](Range /*rows*/, auto values) {
    all.insert(all.end(), values.begin(), values.end());
  };
  stream(wanted, phase, append);
  return all;
}

}  // namespace leapfield
