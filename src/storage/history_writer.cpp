#include "storage/history_writer.hpp"

#include <numeric>
#include <utility>

#include "storage/stopwatch.hpp"

namespace leapfield {
namespace {

constexpr Index kBufferValues = 1 << 18;
/// Fewer rows are copied in less time than a file takes to sync.
constexpr Index kManyRows = 30'000;

constexpr Index columns_of(h5::Type type) { return std::ranges::count(kColumns, type, &Column::type); }

/// Where a column lies in the buffer of its type.
consteval Index slot(std::string_view name) {
  const auto column = std::ranges::find(kColumns, name, &Column::name);
  return std::ranges::count(kColumns.begin(), column, column->type, &Column::type);
}

static_assert(kColumns.back().per_component, "only the last column may be wider than the buffer's stride");

}  // namespace

HistoryWriter::HistoryWriter(RunFolder folder, const Provenance& provenance, const Commit& commit)
    : folder_(std::move(folder)),
      provenance_(provenance),
      components_(provenance.input.action.components),
      committed_(commit),
      capacity_(kBufferValues / (std::ssize(kColumns) - 1 + components_)),
      stride_((divide_up(capacity_, 8) | 1) * 8),  // an odd number of cache lines
      integers_(stride_ * columns_of(h5::Type::integer)),
      reals_(stride_ * (columns_of(h5::Type::real) - 1 + components_)) {}

void HistoryWriter::append(const Row& row) {
  if (buffered_ == capacity_ || (buffered_ > 0 && row.trajectory.phase != buffered_phase_)) flush();
  buffered_phase_ = row.trajectory.phase;
  const Index at = buffered_++;
  const auto integer = [&](Index column) -> Index& { return integers_[column * stride_ + at]; };
  const auto real = [&](Index column) -> double& { return reals_[column * stride_ + at]; };
  integer(slot("trajectory")) = row.trajectory.number;
  integer(slot("accepted")) = row.transition.accepted ? 1 : 0;
  integer(slot("steps")) = row.transition.steps;
  integer(slot("forces")) = row.transition.forces;
  integer(slot("divergent")) = row.transition.divergent ? 1 : 0;
  real(slot("dH")) = row.transition.energy_change;
  real(slot("step_size")) = row.transition.step_size;
  real(slot("acceptance")) = row.transition.acceptance;
  real(slot("reversibility")) = row.reversibility.value_or(-1);
  real(slot("action")) = row.summary.action;
  real(slot("phi2")) = row.summary.phi2;
  real(slot("gradient2")) = row.summary.gradient2;
  real(slot("lowest_mode")) = row.summary.lowest_mode;
  for (int a = 0; a < components_; ++a) {
    reals_[slot("magnetization") * stride_ + at * components_ + a] = row.summary.magnetization[a];
  }
}

void HistoryWriter::create_table(Phase phase) {
  // Chunks that divide the expected rows leave no unused bytes in the file.
  const Index known = committed_.rows(phase) + (phase == buffered_phase_ ? buffered_ : 0);
  const Index expected = phase == Phase::warmup ? known : std::max(known, provenance_.input.run.trajectories);
  const Index chunk = expected == 0 ? 1024 : divide_up(expected, divide_up(expected, capacity_));
  const bool may_grow = phase == Phase::warmup && !provenance_.recipe;
  Table& table = tables_[static_cast<int>(phase)] = {};
  for (const Column& column : kColumns) {
    table.datasets.push_back(draft_->file().create_dataset(
        column.dataset(phase), column.type, column.box({}, components_).count,
        column.box({0, may_grow ? std::max<Index>(chunk, 256) : chunk}, components_).count));
  }
}

template <class T>
void HistoryWriter::write(Phase phase, std::size_t column, Range rows, std::span<const T> values) {
  Table& table = tables_[static_cast<int>(phase)];
  const Index width = kColumns[column].per_component ? components_ : 1;
  values = values.first(rows.size() * width);
  table.datasets[column].resize(rows.end);
  table.datasets[column].write(kColumns[column].box(rows, components_), values.data());
  table.checksums[column] += checksum_of(values, rows.begin * width);
  draft_->wrote(values.size_bytes());
}

void HistoryWriter::copy_committed_rows() {
  const History old(folder_.history());
  for (const Phase phase : {Phase::warmup, Phase::production}) {
    const Index kept = tables_[static_cast<int>(phase)].rows = committed_.rows(phase);
    for (std::size_t column = 0; column < kColumns.size(); ++column) {
      old.stream(kColumns[column], phase, [&](Range rows, auto values) {
        if (rows.begin < kept) write(phase, column, {rows.begin, std::min(rows.end, kept)}, values);
      });
    }
  }
  if (total_checksum() != static_cast<Checksum>(committed_.history_checksum)) {
    throw FileError(old.path(),
                    "it does not hold the rows that the checkpoint follows. Restore both from one copy.");
  }
}

void HistoryWriter::begin() {
  if (draft_) return;
  draft_.emplace(folder_.drafts() / "history.h5", Communicator::self());
  create_table(Phase::warmup);
  create_table(Phase::production);
  const Stopwatch watch;
  const Index rows = committed_.warmup + committed_.trajectories;
  if (rows > 0) copy_committed_rows();
  if (rows > kManyRows) seconds_per_row_ = watch.seconds() / static_cast<double>(rows);
}

void HistoryWriter::flush() {
  begin();
  if (buffered_ == 0) return;
  Table& table = tables_[static_cast<int>(buffered_phase_)];
  const Range rows{table.rows, table.rows + buffered_};
  const Index* integers = integers_.data();
  const double* reals = reals_.data();
  for (std::size_t column = 0; column < kColumns.size(); ++column) {
    const Index values = buffered_ * (kColumns[column].per_component ? components_ : 1);
    if (kColumns[column].type == h5::Type::real) {
      write(buffered_phase_, column, rows, std::span(std::exchange(reals, reals + stride_), values));
    } else {
      write(buffered_phase_, column, rows, std::span(std::exchange(integers, integers + stride_), values));
    }
  }
  table.rows = rows.end;
  buffered_ = 0;
}

Checksum HistoryWriter::total_checksum() const {
  Checksum sum = 0;
  for (const Table& table : tables_)
    sum = std::accumulate(table.checksums.begin(), table.checksums.end(), sum);
  return sum;
}

void HistoryWriter::finish(Commit& commit) {
  flush();
  for (Table& table : tables_) {
    for (std::size_t column = 0; column < kColumns.size(); ++column) {
      table.datasets[column].set_integer("checksum", static_cast<Index>(table.checksums[column]));
    }
  }
  write_provenance(draft_->file(), provenance_);
  draft_->finish();
  commit.warmup = tables_[static_cast<int>(Phase::warmup)].rows;
  commit.trajectories = tables_[static_cast<int>(Phase::production)].rows;
  commit.history_checksum = static_cast<Index>(total_checksum());
  committed_ = commit;
}

void HistoryWriter::publish() {
  draft_->publish(folder_.history());
  draft_.reset();
}

}  // namespace leapfield
