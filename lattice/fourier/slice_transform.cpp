#include "lattice/fourier/slice_transform.hpp"

#include <utility>

#include "lattice/aligned_array.hpp"
#include "lattice/fourier/hartley.hpp"
#include "lattice/fourier/packing.hpp"
#include "lattice/threads.hpp"

namespace leapfield {
namespace {

/// Values in a group of small pairs: with their scratch, they fit the first-level cache.
constexpr Index kGroupValues = 1024;

Index spectrum_memory(const Spectrum& spectrum) {
  return round_up(spectrum.pairs() * spectrum.pitch(), kCacheLine);
}

Index group_size(const Spectrum& spectrum, Index local_pitch) {
  // A plan needs every group aligned alike, to 16 bytes.
  Index unit = local_pitch % 2 == 0 && spectrum.pitch() % 2 == 0 ? 1 : 2;
  // In two dimensions a pair is a single line.
  const Block& block = spectrum.geometry().block();
  if (block.dimensions == 2 && !leaves_to_fftw(block.size[1], 1)) unit = kLinesAtOnce;
  return std::min(spectrum.pairs(), round_up(std::max<Index>(1, kGroupValues / local_pitch), unit));
}

std::size_t plans_index(int sign, bool last) { return (sign == FFTW_FORWARD ? 0 : 2) + (last ? 1 : 0); }

std::byte* thread_scratch(Index bytes) {
  thread_local AlignedArray<std::byte> scratch;
  if (scratch.size() < bytes) scratch = AlignedArray<std::byte>(bytes);
  return scratch.data();
}

void exchange_boxes(const Communicator& ranks, const void* from, const std::vector<StridedType>& sent,
                    void* to, const std::vector<StridedType>& received) {
  const auto handles = [](const std::vector<StridedType>& boxes) {
    std::vector<MPI_Datatype> types;
    types.reserve(boxes.size());
    for (const StridedType& box : boxes) types.push_back(box.handle());
    return types;
  };
  const std::vector<int> ones(ranks.size(), 1);
  const std::vector<int> zeros(ranks.size(), 0);
  MPI_Alltoallw(from, ones.data(), zeros.data(), handles(sent).data(), to, ones.data(), zeros.data(),
                handles(received).data(), ranks.handle());
}

}  // namespace

Index transform_memory(const Spectrum& spectrum) {
  const Block& block = spectrum.geometry().block();
  return spectrum_memory(spectrum) + (block.is_cut(1) ? spectrum.pairs() * pitch_for(block.stride[0]) : 0);
}

template <class Real>
SliceTransform<Real>::SliceTransform(const Spectrum& spectrum, Complex* memory)
    : spectrum_(spectrum),
      block_(spectrum.geometry().block()),
      modes_(memory),
      local_(block_.is_cut(1) ? memory + spectrum_memory(spectrum) : memory),
      local_pitch_(pitch_for(block_.stride[0])),
      group_(group_size(spectrum, local_pitch_)) {
  for (const int sign : {FFTW_FORWARD, FFTW_BACKWARD}) {
    plans_[plans_index(sign, false)] = make_plans(group_, sign);
    plans_[plans_index(sign, true)] = make_plans((spectrum.pairs() - 1) % group_ + 1, sign);
  }
  if (block_.is_cut(1)) describe_transposition();
}

template <class Real>
auto SliceTransform<Real>::scratch() const -> Complex* {
  return reinterpret_cast<Complex*>(thread_scratch(group_ * local_pitch_ * sizeof(Complex)));
}

// Each pass transforms the slowest axis and writes it out as the fastest, so that after all passes the
// order is restored. FFTW's vector code is at its best on this pattern, and needs no measuring to find it.
template <class Real>
auto SliceTransform<Real>::make_plans(Index pairs, int sign) const -> Plans {
  Plans plans;
  const int first = block_.is_cut(1) ? 2 : 1;
  const Index box = block_.stride[first - 1];
  for (int axis = first; axis < block_.dimensions; ++axis) {
    const Index size = block_.size[axis];
    const std::vector<Loop> loops{
        {pairs, local_pitch_, local_pitch_}, {block_.stride[0] / box, box, box}, {box / size, 1, size}};
    plans.whole_axes.emplace_back(Loop{size, box / size, 1}, loops, sign, local_, scratch());
  }
  if (const Index columns = spectrum_.columns().size(); block_.is_cut(1) && columns > 0) {
    const std::vector<Loop> loops{{pairs, spectrum_.pitch(), spectrum_.pitch()}, {columns, 1, 1}};
    plans.cut_axis.emplace(Loop{block_.size[1], columns, columns}, loops, sign, modes_, modes_);
  }
  return plans;
}

template <class Real>
void SliceTransform<Real>::describe_transposition() {
  const Index all_columns = block_.stride[1];
  const Index held = spectrum_.columns().size();
  for (int rank = 0; rank < block_.grid[1]; ++rank) {
    const Range columns = share(all_columns, block_.grid[1], rank);
    const Range rows = share(block_.size[1], block_.grid[1], rank);
    local_boxes_.push_back(
        StridedType(complex_type<Real>(),
                    {{columns.size(), 1}, {block_.extent[1], all_columns}, {spectrum_.pairs(), local_pitch_}},
                    columns.begin));
    mode_boxes_.push_back(StridedType(complex_type<Real>(),
                                      {{rows.size() * held, 1}, {spectrum_.pairs(), spectrum_.pitch()}},
                                      rows.begin * held));
  }
}

template <class Real>
template <class Work>
void SliceTransform<Real>::for_each_group(int sign, const Work& work) {
  const Index groups = divide_up(spectrum_.pairs(), group_);
  parallel_for(groups, block_.volume, [&](Index group) {
    work(Range{group * group_, std::min(spectrum_.pairs(), (group + 1) * group_)},
         plans_[plans_index(sign, group + 1 == groups)]);
  });
}

template <class Real>
template <class Work>
void SliceTransform<Real>::for_each_run(Range pairs, const Work& work) const {
  const Index slice = block_.stride[0];
  for (Index pair = pairs.begin; pair < pairs.end;) {
    const bool full = pair < spectrum_.full_pairs();
    const Index count =
        full && slice == local_pitch_ ? std::min(pairs.end, spectrum_.full_pairs()) - pair : 1;
    const auto imaginary = full ? std::optional((pair + spectrum_.pairs()) * slice) : std::nullopt;
    work(pair * slice, imaginary, (pair - pairs.begin) * local_pitch_, count * slice);
    pair += count;
  }
}

template <class Real>
void SliceTransform<Real>::transform_cut_axis(int sign) {
  for_each_group(sign, [&](Range pairs, const Plans& plans) {
    Complex* group = modes_ + pairs.begin * spectrum_.pitch();
    if (plans.cut_axis) (*plans.cut_axis)(group, group);
  });
}

template <class Real>
void SliceTransform<Real>::pack_group(const Real* field, Range pairs, Complex* group) const {
  for_each_run(pairs, [&](Index real, std::optional<Index> imaginary, Index packed, Index count) {
    pack(field + real, imaginary ? field + *imaginary : nullptr, reinterpret_cast<Real*>(group + packed),
         count);
  });
}

template <class Real>
void SliceTransform<Real>::forward(const Real* field) {
  for_each_group(FFTW_FORWARD, [&](Range pairs, const Plans& plans) {
    Complex* from = local_ + pairs.begin * local_pitch_;
    Complex* to = scratch();
    if (plans.whole_axes.size() % 2 == 1) std::swap(from, to);
    pack_group(field, pairs, from);
    for (const Plan<Real>& pass : plans.whole_axes) {
      pass(from, to);
      std::swap(from, to);
    }
  });
  if (!block_.is_cut(1)) return;
  exchange_boxes(spectrum_.geometry().ranks_along(1), local_, local_boxes_, modes_, mode_boxes_);
  transform_cut_axis(FFTW_FORWARD);
}

template <>
void SliceTransform<double>::take_noise(const double* noise) {
  for_each_group(FFTW_FORWARD, [&](Range pairs, const Plans& /*plans*/) {
    const ComplexArrays group{local_ + pairs.begin * local_pitch_, pairs.size(), local_pitch_,
                              block_.stride[0]};
    pack_group(noise, pairs, group.data);
    for (int axis = block_.is_cut(1) ? 2 : 1; axis < block_.dimensions; ++axis)
      hartley_to_fourier(group, block_.size[axis], block_.stride[axis]);
  });
  if (!block_.is_cut(1)) return;
  exchange_boxes(spectrum_.geometry().ranks_along(1), local_, local_boxes_, modes_, mode_boxes_);
  for_each_group(FFTW_FORWARD, [&](Range pairs, const Plans& /*plans*/) {
    hartley_to_fourier(
        {modes_ + pairs.begin * spectrum_.pitch(), pairs.size(), spectrum_.pitch(), spectrum_.modes()},
        block_.size[1], spectrum_.columns().size());
  });
}

template <class Real>
void SliceTransform<Real>::backward(Real* field) {
  if (block_.is_cut(1)) {
    transform_cut_axis(FFTW_BACKWARD);
    exchange_boxes(spectrum_.geometry().ranks_along(1), modes_, mode_boxes_, local_, local_boxes_);
  }
  for_each_group(FFTW_BACKWARD, [&](Range pairs, const Plans& plans) {
    Complex* from = local_ + pairs.begin * local_pitch_;
    Complex* to = scratch();
    for (const Plan<Real>& pass : plans.whole_axes) {
      pass(from, to);
      std::swap(from, to);
    }
    for_each_run(pairs, [&](Index real, std::optional<Index> imaginary, Index packed, Index count) {
      unpack(reinterpret_cast<const Real*>(from + packed), field + real,
             imaginary ? field + *imaginary : nullptr, count);
    });
  });
}

template class SliceTransform<float>;
template class SliceTransform<double>;

}  // namespace leapfield
