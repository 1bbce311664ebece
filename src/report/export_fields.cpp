// Configurations, and what was measured on each, as HDF5 and XDMF.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/measurement.hpp"
#include "lattice/input_error.hpp"
#include "observables/field_observable.hpp"
#include "report/exports.hpp"
#include "report/markup.hpp"
#include "report/output_file.hpp"

namespace leapfield {
namespace {

constexpr Index kBatchValues = 1 << 18;

std::string group_of(std::size_t index, std::size_t count) {
  return count == 1 ? "" : fmt::format("ensemble{:0{}}/", index + 1, std::to_string(count).size());
}

template <class T>
h5::Dataset write_array(h5::File& file, const std::string& name, const h5::Shape& shape, const T* values) {
  h5::Dataset dataset =
      file.create_dataset(name, std::is_integral_v<T> ? h5::Type::integer : h5::Type::real, shape);
  dataset.write({h5::Shape(shape.size()), shape}, values);
  return dataset;
}

h5::Dataset write_checked_list(h5::File& file, const std::string& name, std::span<const Index> values) {
  h5::Dataset dataset = write_array(file, name, {std::ssize(values)}, values.data());
  dataset.set_integer("checksum", static_cast<Index>(checksum_of(values)));
  return dataset;
}

/// Says which trajectory of which replica each row is, and of what physics.
void write_labels(h5::File& file, const std::string& group, const SavedEnsemble& saved) {
  std::vector<Index> replicas;
  for (const std::size_t length : saved.ensemble().replicas) {
    replicas.insert(replicas.end(), length, replicas.empty() ? 1 : replicas.back() + 1);
  }
  write_checked_list(file, group + "replica", replicas);
  write_checked_list(file, group + "trajectory", saved.trajectories())
      .set_text("ensemble", describe(saved.physics()));
}

/// Calls `use(batch, its values)` for all configurations.
template <class Use>
void for_each_batch(SavedEnsemble& saved, const Use& use) {
  std::vector<double> fields;
  for (Range batch; batch.end < saved.count();) {
    batch = saved.batch_from(batch.end, kBatchValues / saved.values(), kBatchValues / saved.values());
    fields.resize(batch.size() * saved.values());
    saved.read(batch, fields.data());
    use(batch, std::span<const double>(fields));
  }
  saved.close();
}

void write_ensemble(h5::File& file, const std::string& group, SavedEnsemble& saved) {
  const Block whole(saved.physics().size, {1, 1}, 0);
  const Range components{0, saved.physics().action.components};
  h5::Dataset phi = file.create_dataset(group + "phi", h5::Type::real,
                                        block_box(whole, {0, saved.count()}, components).count);
  phi.set_text("input", to_toml(saved.chains().front().provenance->input));
  std::vector<Index> checksums;
  for_each_batch(saved, [&](Range batch, std::span<const double> fields) {
    phi.write(block_box(whole, batch, components), fields.data());
    for (Index i = 0; i < batch.size(); ++i) {
      checksums.push_back(
          static_cast<Index>(checksum_of(fields.subspan(i * saved.values(), saved.values()))));
    }
  });
  write_checked_list(file, group + "checksum", checksums);
  write_labels(file, group, saved);
}

/// Writes step number `step` of the series, whose component `a` starts at `values + a * stride`, and returns
/// its XML. Each array is a dataset of its own, which every XDMF reader can take.
std::string write_step(h5::File& file, const std::string& companion, Index step, double time,
                       const h5::Shape& cells, int components, const double* values, Index stride) {
  std::string xml = fmt::format(R"(<Grid Name="step{}" GridType="Uniform"><Time Value="{}"/>
<Topology TopologyType="3DCoRectMesh" Dimensions="{} {} {}"/>
<Geometry GeometryType="ORIGIN_DXDYDZ"><DataItem Dimensions="3" Format="XML">0 0 0</DataItem>
<DataItem Dimensions="3" Format="XML">1 1 1</DataItem></Geometry>
)",
                                step, time, cells[0] + 1, cells[1] + 1, cells[2] + 1);
  for (int a = 0; a < components; ++a) {
    const std::string name = components == 1 ? "phi" : fmt::format("phi_{}", a);
    write_array(file, fmt::format("step{}/{}", step, name), cells, values + a * stride);
    xml += fmt::format(R"(<Attribute Name="{0}" AttributeType="Scalar" Center="Cell">
<DataItem Dimensions="{1}" NumberType="Float" Precision="8" Format="HDF">{2}:/step{3}/{0}</DataItem></Attribute>
)",
                       name, fmt::join(cells, " "), escape_markup(companion), step);
  }
  return xml + "</Grid>\n";
}

void write_series(h5::File& file, const std::string& companion, SavedEnsemble& saved, const TextSink& xml) {
  const LatticeSize& size = saved.physics().size;
  const Index slices = size.size() == 4 ? size[0] : 1;
  h5::Shape cells{1, 1, 1};
  std::copy_n(size.rbegin(), std::min<std::size_t>(size.size(), 3), cells.rbegin());
  // Time must ascend, which trajectories do only within a replica.
  const bool by_trajectory = saved.chains().size() == 1;

  xml("<?xml version=\"1.0\"?>\n<Xdmf Version=\"2.0\"><Domain>\n"
      "<Grid Name=\"configurations\" GridType=\"Collection\" CollectionType=\"Temporal\">\n");
  for_each_batch(saved, [&](Range batch, std::span<const double> fields) {
    for (Index step = batch.begin * slices; step < batch.end * slices; ++step) {
      const Index row = step / slices;
      const double time =
          (by_trajectory ? saved.trajectories()[row] : row + 1) + static_cast<double>(step % slices) / slices;
      xml(write_step(file, companion, step, time, cells, saved.physics().action.components,
                     &fields[(row - batch.begin) * saved.values() + step % slices * volume_of(cells)],
                     volume_of(size)));
    }
  });
  xml("</Grid>\n</Domain></Xdmf>\n");
}

void write_tables(h5::File& file, const std::string& group, const SavedEnsemble& saved,
                  const FieldTables& tables) {
  write_labels(file, group, saved);
  const auto write_column = [&](const std::string& name, Index column) {
    write_array(file, group + name, {saved.count()}, tables.scalar_column(column).data());
  };
  write_column("action", ScalarLayout::kActionColumn);
  write_column("phi2", ScalarLayout::kPhi2Column);
  write_column("gradient2", ScalarLayout::kGradient2Column);
  write_column("lowest_mode", ScalarLayout::kLowestModeColumn);
  Index column = tables.scalar_layout.field_observables.begin;
  for (const FieldObservable& observable : field_observables()) write_column(observable.name, column++);

  const Range components = tables.scalar_layout.magnetization;
  std::vector<double> values;
  for (Index row = 0; row < saved.count(); ++row) {
    const double* scalars = &tables.scalars[row * tables.scalar_layout.size];
    values.insert(values.end(), scalars + components.begin, scalars + components.end);
  }
  write_array(file, group + "magnetization", {saved.count(), components.size()}, values.data());

  const Index extent = saved.physics().size[0];
  const Matrix sums = correlator_sums(tables, tables.spectrum_layout.along[0], extent);
  std::vector<Index> widths;
  values.clear();
  for (std::size_t bin = 0; bin < tables.bins.size(); ++bin) {
    widths.push_back(static_cast<Index>(tables.bins.start(bin + 1) - tables.bins.start(bin)));
    for (Index t = 0; t < extent; ++t) values.push_back(sums[std::min(t, extent - t)][bin] / widths.back());
  }
  write_array(file, group + "correlator", {std::ssize(widths), extent}, values.data());
  write_array(file, group + "correlator_configurations", {std::ssize(widths)}, widths.data());
}

void publish_hdf5(const std::filesystem::path& output, const std::function<void(h5::File&)>& write) {
  publish(output, [&](const std::filesystem::path& draft) {
    h5::File file = h5::File::create(draft);
    write(file);
    file.close();
  });
}

}  // namespace

void export_hdf5(std::span<SavedEnsemble> ensembles, const std::filesystem::path& output) {
  publish_hdf5(output, [&](h5::File& file) {
    // A single chain makes a file of configurations like any other.
    const std::vector<SavedChain>& chains = ensembles.front().chains();
    if (ensembles.size() == 1 && chains.size() == 1) write_provenance(file, *chains.front().provenance);
    for (std::size_t i = 0; i < ensembles.size(); ++i)
      write_ensemble(file, group_of(i, ensembles.size()), ensembles[i]);
  });
}

std::filesystem::path xdmf_companion(const std::filesystem::path& output) { return output.string() + ".h5"; }

void export_xdmf(std::span<SavedEnsemble> ensembles, const std::filesystem::path& output) {
  const std::string companion = xdmf_companion(output).filename().string();
  if (ensembles.size() > 1)
    throw InputError("--format xdmf takes one ensemble, but these runs differ in their physics.");
  if (companion.find(':') != std::string::npos)
    throw InputError("--output: XDMF cannot refer to a file with \":\" in its name.");
  publish_text(output, [&](const TextSink& xml) {
    publish_hdf5(xdmf_companion(output),
                 [&](h5::File& file) { write_series(file, companion, ensembles.front(), xml); });
  });
}

void save_tables(std::span<const SavedEnsemble> ensembles, std::span<const FieldTables> tables,
                 const std::filesystem::path& output) {
  publish_hdf5(output, [&](h5::File& file) {
    for (std::size_t i = 0; i < ensembles.size(); ++i)
      write_tables(file, group_of(i, ensembles.size()), ensembles[i], tables[i]);
  });
}

}  // namespace leapfield
