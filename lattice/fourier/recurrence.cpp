#include "lattice/fourier/recurrence.hpp"

#include <cmath>
#include <limits>

#include "lattice/threads.hpp"

namespace leapfield {

template <class Real>
Recurrence<Real>::Recurrence(const Spectrum& spectrum, std::complex<Real>* data) : spectrum_(spectrum) {
  constexpr Index kLine = RecurrenceData<Real>::kLine;
  const Block& block = spectrum.geometry().block();
  const int ranks = block.grid[0];
  lines_ = divide_up(2 * spectrum.modes(), kLine);
  ring_lines_ = share(lines_, ranks, block.position[0]);

  data_.data = reinterpret_cast<Real*>(data);
  data_.pitch = 2 * spectrum.pitch();
  data_.width = 2 * spectrum.modes();
  data_.full_pairs = spectrum.full_pairs();
  data_.has_middle = spectrum.pairs() > spectrum.full_pairs();
  for (auto* array : {&data_.ratio, &data_.half_power, &data_.norm, &data_.solve_gain, &data_.colour_gain,
                      &data_.u_end, &data_.w_start, &data_.u_mirror, &data_.w_mirror, &data_.middle}) {
    *array = AlignedArray<Real>(lines_ * kLine);
  }
  data_.ends = AlignedArray<Real>(2 * lines_ * kLine);

  if (ranks > 1) received_ = AlignedArray<Real>(2 * ranks * ring_lines_.size() * kLine);
  ring_.ends = ranks > 1 ? received_.data() : data_.ends.data();
  ring_.lines = ring_lines_.size();
  ring_.ranks = ranks;
  ring_.long_ranks = static_cast<int>(block.size[0] % ranks);
  for (auto* array : {&ring_.short_power, &ring_.long_power, &ring_.closure})
    *array = AlignedArray<Real>(ring_.lines * kLine);

  // In complex values, of which the u and w of one line hold kLine.
  for (int rank = 0; rank < ranks; ++rank) {
    const Range theirs = share(lines_, ranks, rank);
    counts_[0].push_back(static_cast<int>(theirs.size() * kLine));
    starts_[0].push_back(static_cast<int>(theirs.begin * kLine));
    counts_[1].push_back(static_cast<int>(ring_.lines * kLine));
    starts_[1].push_back(static_cast<int>(rank * ring_.lines * kLine));
  }
}

template <class Real>
void Recurrence<Real>::set_operator(double kinetic, double mass2) {
  const Block& block = spectrum_.geometry().block();
  const auto slice = static_cast<double>(block.size[1] * block.stride[1]);
  const Index short_slices = block.size[0] / block.grid[0];
  parallel_for(spectrum_.modes(), 64 * spectrum_.modes(), [&](Index mode) {
    const double gap = kinetic * spectrum_.momentum_squared(mode) + mass2;
    const double r_over_z = 2 / (2 * kinetic + gap + std::sqrt(gap * (gap + 4 * kinetic)));
    // Powers are those of the rounded r, so that the pieces of the ring meet without a step.
    const double r = std::min<Real>(r_over_z * kinetic, 1 - std::numeric_limits<Real>::epsilon());
    const auto power = [r](Index exponent) {
      const double value = std::pow(r, static_cast<double>(exponent));
      return value < 1e-20 ? 0 : value;  // Products with less would be denormal, and slow.
    };
    const auto set = [](AlignedArray<Real>& array, Index i, double value) {
      array[2 * i] = array[2 * i + 1] = static_cast<Real>(value);
    };
    set(data_.ratio, mode, r);
    set(data_.half_power, mode, power(data_.full_pairs));
    set(data_.norm, mode, 1 / ((1 - r) * (1 + r)));
    set(data_.solve_gain, mode, r_over_z / slice);
    set(data_.colour_gain, mode, std::sqrt(r_over_z / slice));
    const Index shared = mode - ring_lines_.begin * data_.kLine / 2;
    if (shared < 0 || 2 * shared >= ring_.closure.size()) return;
    set(ring_.short_power, shared, power(short_slices));
    set(ring_.long_power, shared, power(short_slices + 1));
    set(ring_.closure, shared, -1 / std::expm1(static_cast<double>(block.size[0]) * std::log(r)));
  });
}

template <class Real>
template <class Work>
void Recurrence<Real>::for_each_piece(Index lines, Index values, const Work& work) const {
  const Index piece_lines = lines > 64 ? 16 : 4;
  parallel_for(divide_up(lines, piece_lines), values, [&](Index piece) {
    work(Range{piece * piece_lines, std::min(lines, (piece + 1) * piece_lines)});
  });
}

template <class Real>
void Recurrence<Real>::close_ring() {
  const RecurrenceKernels<Real> kernels = recurrence_kernels<Real>();
  const auto close = [&](Range lines) { kernels.close_ring(ring_, lines); };
  const auto join = [&](Range lines) { kernels.join_halves(data_, lines); };
  if (ring_.ranks == 1)
    return for_each_piece(lines_, 4 * data_.width, [&](Range lines) { join(lines), close(lines); });
  const auto exchange = [&](const Real* from, Real* to, int way) {
    MPI_Alltoallv(from, counts_[way].data(), starts_[way].data(), complex_type<Real>(), to,
                  counts_[1 - way].data(), starts_[1 - way].data(), complex_type<Real>(),
                  spectrum_.geometry().ranks_along(0).handle());
  };
  for_each_piece(lines_, 2 * data_.width, join);
  exchange(data_.ends.data(), ring_.ends, 0);
  for_each_piece(ring_.lines, 2 * data_.width, close);
  exchange(ring_.ends, data_.ends.data(), 1);
}

template <class Real>
void Recurrence<Real>::apply(bool both) {
  const RecurrenceKernels<Real> kernels = recurrence_kernels<Real>();
  const Index values = data_.width * spectrum_.pairs();
  const auto mirror = [&](const AlignedArray<Real>& in, AlignedArray<Real>& out) {
    spectrum_.mirror(reinterpret_cast<const std::complex<Real>*>(in.data()),
                     reinterpret_cast<std::complex<Real>*>(out.data()));
  };
  for_each_piece(lines_, values, [&](Range lines) { kernels.sum_halves(data_, lines, both); });
  mirror(data_.u_end, data_.u_mirror);
  if (both) mirror(data_.w_start, data_.w_mirror);
  close_ring();
  for_each_piece(lines_, values, [&](Range lines) { kernels.run(data_, lines, both); });
}

template class Recurrence<float>;
template class Recurrence<double>;

}  // namespace leapfield
