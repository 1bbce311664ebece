// Reading configurations that another program wrote into an HDF5 array.
#include "storage/foreign_array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lattice/input_error.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

using Layout = ForeignArray::Layout;

/// A field is read in slabs of about this many numbers, which bounds the copy that reorders them.
constexpr Index kSlabValues = 1 << 20;

/// Puts the entries for the configuration and the component around those for the sites.
h5::Shape around(h5::Shape sites, Layout layout, Index configuration, Index component) {
  if (layout.axis == ComponentAxis::first) sites.insert(sites.begin(), component);
  if (layout.axis == ComponentAxis::last) sites.push_back(component);
  if (layout.has_count) sites.insert(sites.begin(), configuration);
  return sites;
}

/// The ways to read the array that give different fields.
std::vector<Layout> fitting_layouts(const h5::Dataset& array, const LatticeSize& size, int components) {
  const h5::Shape shape = array.shape();
  std::vector<Layout> layouts;
  if (shape.empty() || !array.is_numeric()) return layouts;
  for (const bool has_count : {true, false}) {
    for (const ComponentAxis axis : {ComponentAxis::unknown, ComponentAxis::first, ComponentAxis::last}) {
      if (axis == ComponentAxis::unknown && components > 1) continue;
      if (shape == around(size, {has_count, axis}, shape[0], components))
        layouts.push_back({has_count, axis});
    }
  }
  if (components == 1 && !layouts.empty()) return {layouts.front()};
  return layouts;
}

std::string expected_shapes(const LatticeSize& size, int components) {
  if (components == 1) return fmt::format("[n, {0}], [n, 1, {0}] or [n, {0}, 1]", fmt::join(size, ", "));
  return fmt::format("[n, {1}, {0}] or [n, {0}, {1}]", fmt::join(size, ", "), components);
}

h5::Dataset find_array(const h5::File& file, const std::string& name, const LatticeSize& size,
                       int components) {
  if (!name.empty() && file.has(name)) return file.dataset(name);
  std::vector<std::string> fitting;
  std::vector<std::string> listed;
  for (const std::string& candidate : file.dataset_names()) {
    const h5::Dataset array = file.dataset(candidate);
    if (!fitting_layouts(array, size, components).empty()) fitting.push_back(candidate);
    if (listed.size() < 20)
      listed.push_back(fmt::format("{} [{}]", candidate, fmt::join(array.shape(), ", ")));
  }
  if (name.empty() && fitting.size() == 1) return file.dataset(fitting.front());
  const std::string problem = name.empty() ? fmt::format("{} datasets have the shape {}", fitting.size(),
                                                         expected_shapes(size, components))
                                           : "there is no dataset " + name;
  throw InputError(fmt::format("{}: {}. Name one with --dataset; the file holds {}.", file.path().string(),
                               problem,
                               listed.empty() ? "none" : fmt::format("{}", fmt::join(listed, ", "))));
}

}  // namespace

ForeignArray::ForeignArray(const std::filesystem::path& path, const std::string& dataset,
                           const LatticeSize& size, int components, ComponentAxis axis)
    : size_(size),
      components_(components),
      phi_(find_array(h5::File::open(path), dataset, size, components)) {
  const h5::Shape shape = phi_.shape();
  const std::string subject = fmt::format("{}: the shape [{}]", path.string(), fmt::join(shape, ", "));
  if (!phi_.is_numeric())
    throw InputError(fmt::format("{}: {} does not hold real numbers.", path.string(), dataset));
  std::vector<Layout> layouts = fitting_layouts(phi_, size, components);
  if (layouts.empty()) {
    throw InputError(
        fmt::format("{} does not fit the input's lattice.size and action.components, which need {}.", subject,
                    expected_shapes(size, components)));
  }
  if (components > 1 && axis != ComponentAxis::unknown) {
    std::erase_if(layouts, [&](Layout layout) { return layout.axis != axis; });
    if (layouts.empty())
      throw InputError(subject + " does not have its components where --component-axis says.");
  }
  if (layouts.size() > 1) {
    throw InputError(subject +
                     " is ambiguous: the components could come before the sites or after them. Give "
                     "--component-axis first or --component-axis last.");
  }
  layout_ = layouts.front();
  count_ = layout_.has_count ? shape[0] : 1;
}

Index ForeignArray::chunk_rows() const {
  const h5::Shape chunk = phi_.chunk();
  return layout_.has_count && !chunk.empty() ? chunk[0] : 1;
}

void ForeignArray::read_box(Range configurations, const h5::Box& sites, double* out, Index stride) const {
  const Index volume = volume_of(sites.count);
  const h5::Box box{around(sites.start, layout_, configurations.begin, 0),
                    around(sites.count, layout_, configurations.size(), components_)};
  const bool interleaved = layout_.axis == ComponentAxis::last && components_ > 1;
  std::vector<double> stored;
  if (stride == volume || components_ == 1) {
    phi_.read(box, out);
    if (!interleaved) return;
  } else {
    stored.resize(components_ * volume);
    phi_.read(box, stored.data());
  }
  for (Index i = 0; i < configurations.size(); ++i, out += components_ * stride) {
    if (stride == volume) stored.assign(out, out + components_ * volume);
    for (int a = 0; a < components_; ++a) {
      for (Index site = 0; site < volume; ++site) {
        out[a * stride + site] = stored[interleaved ? site * components_ + a : a * volume + site];
      }
    }
  }
}

void ForeignArray::read(Range configurations, double* out) const {
  read_box(configurations, {h5::Shape(size_.size()), size_}, out, volume_of(size_));
}

void ForeignArray::read(Index configuration, Field& field) const {
  const Block& block = field.geometry().block();
  const Index slab = std::max<Index>(1, kSlabValues / (components_ * block.stride[0]));
  together(field.geometry().communicator(), [&] {
    for (Index time = 0; time < block.extent[0]; time += slab) {
      h5::Box sites{{block.origin.begin(), block.origin.begin() + block.dimensions},
                    {block.extent.begin(), block.extent.begin() + block.dimensions}};
      sites.start[0] += time;
      sites.count[0] = std::min(slab, block.extent[0] - time);
      read_box({configuration, configuration + 1}, sites, field.data() + time * block.stride[0],
               field.stride());
    }
  });
}

}  // namespace leapfield
