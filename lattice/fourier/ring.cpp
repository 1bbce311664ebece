#include "lattice/fourier/ring.hpp"

#include <algorithm>
#include <numeric>

#include "lattice/fourier/spectrum.hpp"
#include "lattice/strided_type.hpp"

namespace leapfield {
namespace {

/// Apart from those of the halo exchange.
constexpr int kFirstTag = 8;

int step_of(int way) { return way == 0 ? 1 : -1; }

/// The least sum of `count` neighbours around the ring.
Index fewest_slices(const std::vector<Index>& slices, int count) {
  Index sum = std::reduce(slices.begin(), slices.begin() + count);
  Index fewest = sum;
  for (std::size_t first = 0; first < slices.size(); ++first)
    fewest = std::min(fewest, sum += slices[(first + count) % slices.size()] - slices[first]);
  return fewest;
}

}  // namespace

std::vector<int> ring_windows(int ranks) {
  std::vector<int> windows{ranks};
  while (windows.front() > 1) windows.insert(windows.begin(), (windows.front() + 1) / 2);
  return windows;
}

template <class Real>
Ring<Real>::Ring(const Geometry& geometry, int components)
    : ranks_(shares_slices(geometry.block()) ? geometry.communicator() : geometry.ranks_along(0)),
      slices_(slices_around_ring(geometry.block())),
      components_(components) {}

template <class Real>
Index Ring<Real>::slices_behind(int way, int count) const {
  Index sum = 0;
  for (int back = 1; back <= count; ++back)
    sum += slices_[(ranks_.rank() + ranks_.size() - step_of(way) * back) % ranks_.size()];
  return sum;
}

template <class Real>
void Ring<Real>::set_decay(const Decay<Real>& decay) {
  pitch_ = std::ssize(decay.logarithm);
  rounds_.clear();
  const std::vector<int> windows = ring_windows(ranks_.size());
  for (std::size_t number = 1; number + 1 < windows.size(); ++number) {
    const int known = windows[number] - 1;
    const bool adds_own = windows[number + 1] == 2 * windows[number];
    Round round{.distance = adds_own ? known + 1 : known, .adds_own = adds_own};
    const Index gap = fewest_slices(slices_, known);
    for (Index line = 0; line < std::ssize(decay.reach); ++line) {
      if (decay.reach[line] > gap) round.lines.push_back(line);
    }
    if (round.lines.empty()) break;
    for (int way = 0; way < kWays; ++way) {
      const Index slices = slices_behind(way, known);
      round.weight[way] = decay.tabulate(std::ssize(round.lines) * kLine, [&](Index i) {
        return decay.power(round.lines[i / kLine] * kLine + i % kLine, slices);
      });
    }
    rounds_.push_back(std::move(round));
  }
  if (rounds_.empty()) return;
  own_power_ = decay.powers(slices_[ranks_.rank()]);
  for (Planes* planes : {&sent_, &received_}) {
    for (auto& plane : *planes) plane = AlignedArray<Real>(components_ * rounds_[0].weight[0].size());
  }
}

template <class Real>
void Ring<Real>::shift(const Planes& sent, Planes& received, Index count, int distance, int ways) const {
  const StridedType all(mpi_type<Real>(), {{count, 1}, {components_, count}});
  const auto beside = [&](int steps) { return (ranks_.rank() + ranks_.size() + steps) % ranks_.size(); };
  std::array<MPI_Request, 2 * kWays> requests{};
  for (int way = 0; way < ways; ++way) {
    MPI_Irecv(received[way].data(), 1, all.handle(), beside(-step_of(way) * distance), kFirstTag + way,
              ranks_.handle(), &requests[way]);
  }
  for (int way = 0; way < ways; ++way) {
    MPI_Isend(sent[way].data(), 1, all.handle(), beside(step_of(way) * distance), kFirstTag + way,
              ranks_.handle(), &requests[ways + way]);
  }
  MPI_Waitall(2 * ways, requests.data(), MPI_STATUSES_IGNORE);
}

template <class Real>
void Ring<Real>::sum_others(const Planes& own, Planes& others, int ways) {
  shift(own, others, pitch_, 1, ways);
  for (const Round& round : rounds_) {
    const Index count = std::ssize(round.lines) * kLine;
    // Calls `work(way, mode, place in the planes, place in the weights, place in the messages)`.
    const auto for_each_value = [&](const auto& work) {
      parallel_for(std::ssize(round.lines), ways * components_ * count, [&](Index number) {
        const Index mode = round.lines[number] * kLine;
        for (int way = 0; way < ways; ++way) {
          for (Index a = 0; a < components_; ++a) {
#pragma omp simd
            for (Index i = 0; i < kLine; ++i)
              work(way, mode + i, a * pitch_ + mode + i, number * kLine + i, a * count + number * kLine + i);
          }
        }
      });
    };
    for_each_value([&](int way, Index mode, Index place, Index /*weight*/, Index sent) {
      sent_[way][sent] =
          round.adds_own ? own[way][place] + own_power_[mode] * others[way][place] : others[way][place];
    });
    shift(sent_, received_, count, round.distance, ways);
    for_each_value([&](int way, Index /*mode*/, Index place, Index weight, Index received) {
      others[way][place] += round.weight[way][weight] * received_[way][received];
    });
  }
}

template class Ring<float>;
template class Ring<double>;

}  // namespace leapfield
