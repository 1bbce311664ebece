#include "storage/checksum.hpp"

#include <atomic>
#include <bit>

#include "lattice/threads.hpp"

namespace leapfield {
namespace {

constexpr Checksum kGolden = 0x9E3779B97F4A7C15;

template <class T>
Checksum terms(std::span<const T> values, Index first) {
  Checksum sum = 0;
  Checksum offset = static_cast<Checksum>(first) * kGolden;
  for (const T value : values) {
    offset += kGolden;
    Checksum bits = std::bit_cast<Checksum>(value) + offset;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    sum += bits ^ (bits >> 31);
  }
  return sum;
}

}  // namespace

Checksum checksum_of(std::span<const double> values, Index first) { return terms(values, first); }
Checksum checksum_of(std::span<const Index> values, Index first) { return terms(values, first); }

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
