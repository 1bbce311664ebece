#include "storage/configuration_writer.hpp"

#include <numeric>

namespace leapfield {
namespace {

constexpr Index kBatchValues = 1 << 17;
/// HDF5's chunks end at 4 GB.
constexpr Index kMostChunkValues = 1 << 25;

/// The size of the fewest equal pieces of `total` that are no larger than `most`.
Index even_piece(Index total, Index most) {
  return divide_up(total, divide_up(total, std::max<Index>(most, 1)));
}

/// Follows the cut of axis 1, so that a rank's block is not scattered over the file in short rows.
h5::Shape chunk_shape(const Geometry& geometry, int components, Index batch) {
  const Block first(geometry.size(), {1, geometry.block().grid[1]}, 0);
  h5::Shape shape = block_box(first, {0, batch}, {0, batch > 1 ? components : 1}).count;
  shape[2] = even_piece(shape[2], kMostChunkValues / first.stride[0]);
  return shape;
}

}  // namespace

ConfigurationWriter::ConfigurationWriter(const std::filesystem::path& draft, const Geometry& geometry,
                                         const Provenance& provenance, Index expected)
    : geometry_(geometry),
      components_(provenance.input.action.components),
      values_(components_ * geometry.block().volume),
      batch_(even_piece(expected, kBatchValues / (components_ * geometry.volume()))),
      draft_(draft, geometry.communicator()),
      phi_(draft_.file().create_dataset(
          "phi", h5::Type::real, block_box(Block(geometry.size(), {1, 1}, 0), {}, {0, components_}).count,
          chunk_shape(geometry, components_, batch_))),
      trajectories_{
          draft_.file().create_dataset("trajectory", h5::Type::integer, {0}, {even_piece(expected, 4096)})},
      checksums_{
          draft_.file().create_dataset("checksum", h5::Type::integer, {0}, {even_piece(expected, 4096)})} {
  write_provenance(draft_.file(), provenance);
}

Range ConfigurationWriter::add_pending() {
  const Range rows{written_, written_ + std::ssize(pending_trajectories_)};
  const auto extend = [&](List& list, const std::vector<Index>& values) {
    list.dataset.resize(rows.end);
    if (geometry_.communicator().is_root()) list.dataset.write({{rows.begin}, {rows.size()}}, values.data());
    list.checksum += checksum_of(values, rows.begin);
  };
  phi_.resize(rows.end);
  extend(trajectories_, pending_trajectories_);
  extend(checksums_, {pending_checksums_.begin(), pending_checksums_.end()});
  pending_trajectories_.clear();
  pending_checksums_.clear();
  written_ = rows.end;
  draft_.wrote(rows.size() * values_ * sizeof(double));
  return rows;
}

void ConfigurationWriter::copy(const ConfigurationFile& source, Index count) {
  while (written_ < count) {
    for (Index i = written_; i < std::min(written_ + batch_, count); ++i) {
      pending_trajectories_.push_back(source.trajectories()[i]);
      pending_checksums_.push_back(source.checksum(i));
    }
    const Range rows = add_pending();
    pending_values_.resize(rows.size() * values_);
    source.read(rows, geometry_.block(), geometry_.communicator(), pending_values_.data());
    phi_.write(block_box(geometry_.block(), rows, {0, components_}), pending_values_.data());
  }
  pending_values_.clear();
}

void ConfigurationWriter::append(Index trajectory, const Field& field) {
  pending_trajectories_.push_back(trajectory);
  pending_checksums_.push_back(local_checksum(field));
  if (batch_ > 1) {
    for (int a = 0; a < components_; ++a) {
      pending_values_.insert(pending_values_.end(), field.local(a).begin(), field.local(a).end());
    }
  }
  if ((written_ + std::ssize(pending_trajectories_)) % batch_ != 0) return;
  flush();
  if (batch_ > 1) return;
  for (int a = 0; a < components_; ++a) {
    phi_.write(block_box(geometry_.block(), {written_ - 1, written_}, {a, a + 1}), field.data(a));
  }
}

void ConfigurationWriter::flush() {
  if (pending_trajectories_.empty()) return;
  complete_checksums(geometry_.communicator(), pending_checksums_);
  appended_checksum_ =
      std::accumulate(pending_checksums_.begin(), pending_checksums_.end(), appended_checksum_);
  const Range rows = add_pending();
  if (batch_ > 1) phi_.write(block_box(geometry_.block(), rows, {0, components_}), pending_values_.data());
  pending_values_.clear();
}

void ConfigurationWriter::finish() {
  flush();
  for (List* list : {&trajectories_, &checksums_}) {
    list->dataset.set_integer("checksum", static_cast<Index>(list->checksum));
  }
  draft_.finish();
}

}  // namespace leapfield
