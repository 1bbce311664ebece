// Threads inside a rank. Work is cut into pieces that do not depend on their number, so neither do results.
#pragma once

#include "lattice/range.hpp"

namespace leapfield {

class Communicator;

/// Unless OMP_NUM_THREADS is set, takes this rank's share of the cores that it may run on. Collective.
void share_cores(const Communicator& node);

int thread_count();
void set_thread_count(int threads);

/// Below this many values for each thread, waking the threads costs more than they save.
inline constexpr Index kValuesPerThread = 8192;

namespace detail {
void run_on_threads(Index pieces, Index values, const void* work, void (*call)(const void*, Range));
}

/// Calls `work(piece)` once for each piece in 0..pieces, which together touch about `values` numbers.
/// `work` must not throw or call MPI. A loop inside another's threads runs on the thread that meets it.
template <class Work>
void parallel_for(Index pieces, Index values, const Work& work) {
  const auto call = [](const void* erased, Range range) {
    for (Index piece = range.begin; piece < range.end; ++piece) (*static_cast<const Work*>(erased))(piece);
  };
  if (values < 2 * kValuesPerThread) return call(&work, {0, pieces});
  detail::run_on_threads(pieces, values, &work, call);
}

/// The same for `work(row, column)`, with columns in 0..columns.
template <class Work>
void parallel_for(Range rows, Index columns, Index values, const Work& work) {
  parallel_for(rows.size() * columns, values, [&](Index piece) {
    const Index row = piece < columns ? 0 : piece / columns;  // A small lattice feels a division.
    work(rows.begin + row, piece - row * columns);
  });
}

/// Calls `work(range)` for the pieces of `whole` that have `size` indices, of `values_each` numbers each.
template <class Work>
void parallel_for_pieces(Range whole, Index size, Index values_each, const Work& work) {
  parallel_for(whole.size() <= size ? 1 : divide_up(whole.size(), size), whole.size() * values_each,
               [&](Index piece) { work(piece_of(whole, size, piece)); });
}

}  // namespace leapfield
