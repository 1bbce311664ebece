// Streaming saved configurations through the observables, on all ranks and threads.
#include "analysis/field_tables.hpp"

#include <fmt/format.h>

#include <cmath>
#include <deque>
#include <numeric>

#include "lattice/input_error.hpp"
#include "lattice/process_grid.hpp"
#include "lattice/strided_type.hpp"
#include "lattice/threads.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

// Sizes count doubles.
constexpr Index kMegabyte = (1 << 20) / sizeof(double);
/// A thread's part of a batch stays in its cache between being read and being measured.
constexpr Index kBatchPerThread = kMegabyte / 2;
/// For the batch, and again for the threads' own fields.
constexpr Index kLargestBatch = 16 * kMegabyte;
/// Larger configurations are read straight into one field, whose sites the threads share.
constexpr Index kLargestBatched = 8 * kMegabyte;
constexpr Index kLargestWhole = 64 * kMegabyte;

constexpr Index kMostBins = 2048;
constexpr Index kFewestBins = 32;
constexpr Index kLargestBinnedTable = 128 * kMegabyte;
constexpr Index kLargestUnbinnedTable = 1024 * kMegabyte;

/// Fills this rank's part of the tables: some consecutive bins, and their configurations.
class Stream {
 public:
  Stream(SavedEnsemble& saved, FieldTables& tables, Range bins)
      : saved_(saved),
        tables_(tables),
        action_(make_action(saved.physics().action, static_cast<int>(saved.physics().size.size()))),
        first_bin_(bins.begin),
        bin_(bins.begin),
        rows_{static_cast<Index>(tables.bins.start(bins.begin)),
              static_cast<Index>(tables.bins.start(bins.end))} {
    tables.scalars.resize(rows_.size() * tables.scalar_layout.size);
    tables.spectra.resize(bins.size() * tables.spectrum_layout.size);
  }

  /// Collective over `ranks`, which all hold the same rows.
  void one_by_one(const Communicator& ranks) {
    const Geometry geometry(saved_.physics().size, ranks);
    Measurer measurer(geometry, action_, tables_.spectrum_layout);
    std::vector<double> spectra(tables_.spectrum_layout.size);
    for (Index row = rows_.begin; row < rows_.end; ++row) {
      saved_.read(row, measurer.field());
      measurer.measure(scalars_of(row), spectra);
      add_to_bin(row, spectra.data());
    }
  }

  /// Each thread measures whole configurations of a batch.
  void in_batches() {
    const Index values = saved_.values();
    const Index width = tables_.spectrum_layout.size;
    const Index most = kLargestBatch / std::max(values, width);
    const Index threads = std::clamp<Index>(most, 1, thread_count());
    const Index wanted = threads * divide_up(kBatchPerThread, values);
    const Geometry geometry(saved_.physics().size, Communicator::self());
    std::deque<Measurer> measurers;
    for (Index i = 0; i < threads; ++i) measurers.emplace_back(geometry, action_, tables_.spectrum_layout);

    std::vector<double> fields;
    std::vector<double> spectra;
    for (Range batch{rows_.begin, rows_.begin}; batch.end < rows_.end;) {
      batch = saved_.batch_from(batch.end, wanted, most);
      batch.end = std::min(batch.end, rows_.end);
      fields.resize(std::max<std::size_t>(fields.size(), batch.size() * values));
      spectra.resize(batch.size() * width);
      saved_.read(batch, fields.data());
      parallel_for(threads, batch.size() * values, [&](Index thread) {
        Field& phi = measurers[thread].field();
        const Range part = share(batch.size(), threads, thread);
        for (Index i = part.begin; i < part.end; ++i) {
          for (int a = 0; a < phi.components(); ++a) {
            std::copy_n(&fields[i * values + a * geometry.volume()], geometry.volume(), phi.data(a));
          }
          measurers[thread].measure(scalars_of(batch.begin + i),
                                    std::span(spectra).subspan(i * width, width));
        }
      });
      for (Index i = 0; i < batch.size(); ++i) add_to_bin(batch.begin + i, &spectra[i * width]);
    }
  }

 private:
  std::span<double> scalars_of(Index row) {
    const Index width = tables_.scalar_layout.size;
    return std::span(tables_.scalars).subspan((row - rows_.begin) * width, width);
  }

  void add_to_bin(Index row, const double* spectra) {
    if (!std::isfinite(scalars_of(row)[ScalarLayout::kActionColumn])) {
      throw FileError(saved_.path_of(row),
                      fmt::format("configuration {} holds values that are not finite, or too large",
                                  saved_.trajectories()[row]));
    }
    if (row == static_cast<Index>(tables_.bins.start(bin_ + 1))) ++bin_;
    const Index width = tables_.spectrum_layout.size;
    double* sums = &tables_.spectra[(bin_ - first_bin_) * width];
    std::transform(sums, sums + width, spectra, sums, std::plus());
  }

  SavedEnsemble& saved_;
  FieldTables& tables_;
  Action action_;
  Index first_bin_;
  Index bin_;
  Range rows_;
};

/// Appends the other ranks' rows to the root's, and takes them from the others.
void gather_rows(std::vector<double>& table, Index width, const Communicator& world) {
  if (world.size() == 1) return;
  const auto rows = static_cast<int>(std::ssize(table) / width);
  std::vector<int> counts(world.size());
  MPI_Gather(&rows, 1, MPI_INT, counts.data(), 1, MPI_INT, 0, world.handle());
  std::vector<int> starts(world.size());
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  std::vector<double> all((starts.back() + counts.back()) * width);
  const StridedType row(MPI_DOUBLE, {{width, 1}});
  MPI_Gatherv(table.data(), rows, row.handle(), all.data(), counts.data(), starts.data(), row.handle(), 0,
              world.handle());
  table = std::move(all);
}

}  // namespace

bool is_split(const SavedEnsemble& saved, const StreamOptions& options, const Communicator& world) {
  if (options.split && options.all_momenta) {
    throw InputError("--all-momenta needs whole configurations, so it cannot go with --split.");
  }
  if (options.split || options.all_momenta || saved.values() <= kLargestWhole) return options.split;
  try {
    choose_grid(saved.physics().size, world.size());
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::vector<double> FieldTables::scalar_column(Index column) const {
  std::vector<double> values;
  for (std::size_t i = column; i < scalars.size(); i += scalar_layout.size) values.push_back(scalars[i]);
  return values;
}

FieldTables measure_fields(SavedEnsemble& saved, const StreamOptions& options, const Communicator& world) {
  const Physics& physics = saved.physics();
  const SpectrumLayout layout(physics.size, physics.action.components, options.all_momenta);
  const Index bins = options.unbinned ? kLargestUnbinnedTable / layout.size
                                      : std::min(kLargestBinnedTable / layout.size, kMostBins);
  FieldTables tables{ScalarLayout(physics.action.components), layout,
                     Bins(saved.ensemble(), std::max(bins, kFewestBins))};
  const auto bin_count = static_cast<Index>(tables.bins.size());

  if (is_split(saved, options, world)) {
    Stream(saved, tables, {0, bin_count}).one_by_one(world);
  } else {
    together(world, [&] {
      const Range own = share(bin_count, world.size(), world.rank());
      if (own.size() == 0) return;
      Stream stream(saved, tables, own);
      // A lone thread gains nothing from copying a batch of one, unless a foreign array's chunks ask for
      // more.
      const bool is_batch_of_one =
          thread_count() == 1 && saved.values() >= kBatchPerThread && saved.chains().front().provenance;
      saved.values() > kLargestBatched || is_batch_of_one ? stream.one_by_one(Communicator::self())
                                                          : stream.in_batches();
    });
    gather_rows(tables.scalars, tables.scalar_layout.size, world);
    gather_rows(tables.spectra, layout.size, world);
  }
  saved.close();
  return tables;
}

}  // namespace leapfield
