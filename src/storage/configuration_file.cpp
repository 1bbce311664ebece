#include "storage/configuration_file.hpp"

#include <fmt/format.h>

#include "lattice/threads.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

std::vector<Index> read_list(const h5::File& file, const std::string& name, Index count) {
  const h5::Dataset dataset = file.dataset(name);
  if (dataset.shape() != h5::Shape{count})
    throw FileError(file.path(), name + " is damaged: it has the wrong shape");
  std::vector<Index> values(count);
  dataset.read({{0}, {count}}, values.data());
  if (checksum_of(values) != static_cast<Checksum>(dataset.integer("checksum"))) {
    throw FileError(file.path(), name + " is damaged: it does not match its checksum");
  }
  return values;
}

}  // namespace

h5::Box block_box(const Block& block, Range configurations, Range components) {
  h5::Box box{{configurations.begin, components.begin}, {configurations.size(), components.size()}};
  for (int axis = 0; axis < block.dimensions; ++axis) {
    box.start.push_back(block.origin[axis]);
    box.count.push_back(block.extent[axis]);
  }
  return box;
}

void read_block(const h5::Dataset& phi, Index configuration, Field& field) {
  together(field.geometry().communicator(), [&] {
    for (int a = 0; a < field.components(); ++a) {
      phi.read(block_box(field.geometry().block(), {configuration, configuration + 1}, {a, a + 1}),
               field.data(a));
    }
  });
}

ConfigurationFile::ConfigurationFile(const std::filesystem::path& path)
    : file_(h5::File::open(path)), provenance_(read_provenance(file_)), phi_(file_.dataset("phi")) {
  const Input& input = provenance_.input;
  const h5::Shape shape = phi_.shape();
  const Index count = shape.empty() ? 0 : shape.front();
  if (count < 1 || count > static_cast<Index>(file_size(path)) ||
      shape != block_box(Block(input.size, {1, 1}, 0), {0, count}, {0, input.action.components}).count) {
    throw FileError(path, "phi is damaged: its shape is not that of the file's input");
  }
  trajectories_ = read_list(file_, "trajectory", count);
  checksums_ = read_list(file_, "checksum", count);
}

ConfigurationFile open_together(const std::filesystem::path& path, const Communicator& readers) {
  // A run that is going may replace the file between the ranks' openings.
  for (int attempt = 0; attempt < 10; ++attempt) {
    std::optional<ConfigurationFile> file;
    together(readers, [&] { file.emplace(path); });
    const auto version = static_cast<double>(file->checksum(file->count() - 1) >> 12);
    if (!readers.any(readers.max(version) != version)) return std::move(*file);
  }
  throw FileError(path, "the ranks see different versions of it");
}

void ConfigurationFile::check(Index configuration, Checksum found) const {
  if (found == checksum(configuration)) return;
  throw FileError(file_.path(),
                  fmt::format("the configuration of trajectory {} is damaged: it does not match its checksum",
                              trajectories_[configuration]));
}

void ConfigurationFile::read(Range configurations, double* out) const {
  read(configurations, Block(provenance_.input.size, {1, 1}, 0), Communicator::self(), out);
}

void ConfigurationFile::read(Range configurations, const Block& block, const Communicator& readers,
                             double* out) const {
  const int components = provenance_.input.action.components;
  together(readers, [&] { phi_.read(block_box(block, configurations, {0, components}), out); });
  std::vector<Checksum> sums(configurations.size());
  parallel_for(configurations.size(), configurations.size() * components * block.volume, [&](Index i) {
    sums[i] = local_checksum(block, out + i * components * block.volume, components, block.volume);
  });
  complete_checksums(readers, sums);
  for (Index i = 0; i < configurations.size(); ++i) check(configurations.begin + i, sums[i]);
}

void ConfigurationFile::read(Index configuration, Field& field) const {
  read_block(phi_, configuration, field);
  check(configuration, checksum_of(field));
}

}  // namespace leapfield
