#include "storage/checksum.hpp"

#include <atomic>

#include "lattice/threads.hpp"

namespace leapfield {

Checksum local_checksum(const Block& block, const double* values, int components, Index stride) {
  const Index volume = block.size[0] * block.size[1] * block.size[2] * block.size[3];
  const Index pieces = divide_up(block.volume, kValuesPerThread);
  std::atomic<Checksum> total = 0;
  parallel_for(pieces, block.volume * components, [&](Index piece) {
    Checksum sum = 0;
    block.for_each_run(share(block.volume, pieces, piece), [&](Range sites, Index first) {
      for (int a = 0; a < components; ++a) {
        sum += checksum_of(std::span(values + a * stride + sites.begin, sites.size()), a * volume + first);
      }
    });
    total += sum;
  });
  return total;
}

Checksum local_checksum(const Field& field) {
  return local_checksum(field.geometry().block(), field.data(), field.components(), field.stride());
}

void complete_checksums(const Communicator& communicator, std::span<Checksum> sums) {
  if (communicator.size() == 1) return;
  MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), MPI_UINT64_T, MPI_SUM,
                communicator.handle());
}

Checksum checksum_of(const Field& field) {
  Checksum sum = local_checksum(field);
  complete_checksums(field.geometry().communicator(), {&sum, 1});
  return sum;
}

}  // namespace leapfield
