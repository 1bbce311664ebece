#include "lattice/threads.hpp"

#include <omp.h>
#include <sched.h>

#include <cmath>
#include <cstdlib>
#include <vector>

#include "lattice/communicator.hpp"

namespace leapfield {

void share_cores(const Communicator& node) {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<double> users(CPU_SETSIZE);
  for (int core = 0; core < CPU_SETSIZE; ++core) users[core] = CPU_ISSET(core, &allowed) ? 1 : 0;
  node.sum(users);
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return;
  double cores = 0;
  for (int core = 0; core < CPU_SETSIZE; ++core) cores += CPU_ISSET(core, &allowed) ? 1 / users[core] : 0;
  set_thread_count(std::max(1, static_cast<int>(std::floor(cores + 1e-6))));
}

int thread_count() { return omp_get_max_threads(); }
void set_thread_count(int threads) { omp_set_num_threads(threads); }

void detail::run_on_threads(Index pieces, Index values, const void* work, void (*call)(const void*, Range)) {
  const auto threads = static_cast<int>(std::min<Index>({thread_count(), pieces, values / kValuesPerThread}));
  if (threads <= 1 || omp_in_parallel() != 0) return call(work, {0, pieces});
#pragma omp parallel num_threads(threads)
  call(work, share(pieces, omp_get_num_threads(), omp_get_thread_num()));
}

}  // namespace leapfield
