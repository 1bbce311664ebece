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
/// `work` must not throw or call MPI.
template <class Work>
void parallel_for(Index pieces, Index values, const Work& work) {
  const auto call = [](const void* erased, Range range) {
    for (Index piece = range.begin; piece < range.end; ++piece) (*static_cast<const Work*>(erased))(piece);
  };
  if (values < 2 * kValuesPerThread) return call(&work, {0, pieces});
  detail::run_on_threads(pieces, values, &work, call);
}

}  // namespace leapfield
