#include "lattice/fourier/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "lattice/threads.hpp"

namespace leapfield {

Spectrum::Spectrum(const Geometry& geometry)
    : geometry_(geometry),
      columns_(share(geometry.block().stride[1], geometry.block().grid[1], geometry.block().position[1])) {
  const Block& block = geometry.block();
  struct Image {
    int there;
    int here;
    auto operator<=>(const Image&) const = default;
  };
  std::vector<std::vector<Image>> images(block.grid[1]);
  for (Index mode = 0; mode < modes(); ++mode) {
    Coordinates k = wave_numbers(mode);
    for (int axis = 1; axis < kMaxDimensions; ++axis)
      k[axis] = (block.size[axis] - k[axis]) % block.size[axis];
    const Index column = k[2] * block.size[3] + k[3];
    const Index rank = owner(block.stride[1], block.grid[1], column);
    const Range held = share(block.stride[1], block.grid[1], rank);
    images[rank].push_back(
        {static_cast<int>(k[1] * held.size() + column - held.begin), static_cast<int>(mode)});
  }
  // Mirroring is its own inverse, so the modes that want a rank's values are those that it wants.
  for (std::vector<Image>& with_rank : images) {
    for (Lists* lists : {&wanted_, &sent_}) {
      if (lists == &sent_) std::ranges::sort(with_rank);
      lists->starts.push_back(static_cast<int>(lists->modes.size()));
      lists->counts.push_back(static_cast<int>(with_rank.size()));
      for (const Image& image : with_rank) lists->modes.push_back(image.here);
    }
  }
}

Coordinates Spectrum::wave_numbers(Index mode) const {
  const Index column = columns_.begin + mode % columns_.size();
  const Index last = geometry_.block().size[3];
  return {0, mode / columns_.size(), column / last, column % last};
}

double Spectrum::momentum_squared(Index mode) const {
  const Coordinates k = wave_numbers(mode);
  double sum = 0;
  for (int axis = 1; axis < geometry_.dimensions(); ++axis) {
    // The smaller of k and −k, so that the two get the same bits.
    const Index size = geometry_.block().size[axis];
    const double sine = std::sin(std::numbers::pi * static_cast<double>(std::min(k[axis], size - k[axis])) /
                                 static_cast<double>(size));
    sum += 4 * sine * sine;
  }
  return sum;
}

template <class Real>
void Spectrum::mirror(const std::complex<Real>* in, std::complex<Real>* out) const {
  constexpr Index kPiece = 1024;
  const Index count = modes();
  parallel_for(divide_up(count, kPiece), 4 * count, [&](Index piece) {
    const int* from = sent_.modes.data();
    const Index end = std::min(count, (piece + 1) * kPiece);
    for (Index i = piece * kPiece; i < end; ++i) std::memcpy(out + i, in + from[i], sizeof *out);
  });
  if (!geometry_.block().is_cut(1)) return;
  std::vector<std::complex<Real>> received(count);
  // The images lie on a few ranks, and MPI_Alltoallv may send an empty message to each of the others.
  MPI_Comm ranks = geometry_.ranks_along(1).handle();
  std::vector<MPI_Request> requests;
  for (int rank = 0; rank < geometry_.block().grid[1]; ++rank) {
    if (sent_.counts[rank] == 0) continue;
    const int values = sent_.counts[rank];  // as many come back
    MPI_Irecv(received.data() + wanted_.starts[rank], values, complex_type<Real>(), rank, 0, ranks,
              &requests.emplace_back());
    MPI_Isend(out + sent_.starts[rank], values, complex_type<Real>(), rank, 0, ranks,
              &requests.emplace_back());
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  for (Index i = 0; i < count; ++i) out[wanted_.modes[i]] = received[i];
}

template void Spectrum::mirror(const std::complex<float>*, std::complex<float>*) const;
template void Spectrum::mirror(const std::complex<double>*, std::complex<double>*) const;

}  // namespace leapfield
