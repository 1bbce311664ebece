#include "storage/configuration_file.hpp"

#include <fmt/format.h>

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

void ConfigurationFile::check(Index configuration, Checksum found) const {
  if (found == checksum(configuration)) return;
  throw FileError(file_.path(),
                  fmt::format("the configuration of trajectory {} is damaged: it does not match its "
                              "checksum",
                              trajectories_[configuration]));
}

void ConfigurationFile::read(Range configurations, double* out) const {
  const Block whole(provenance_.input.size, {1, 1}, 0);
  const int components = provenance_.input.action.components;
  const Index values = components * whole.volume;
  phi_.read(block_box(whole, configurations, {0, components}), out);
  for (Index i = 0; i < configurations.size(); ++i) {
    check(configurations.begin + i, checksum_of(std::span<const double>(out + i * values, values)));
  }
}

void ConfigurationFile::read(Index configuration, Field& field) const {
  read_block(phi_, configuration, field);
  check(configuration, checksum_of(field));
}

}  // namespace leapfield
