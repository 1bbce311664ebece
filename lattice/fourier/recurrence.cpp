#include "lattice/fourier/recurrence.hpp"

#include <cmath>
#include <limits>

namespace leapfield {
namespace {

/// Modes that go along a segment together. Whole lines in either precision.
constexpr Index kStripModes = 256;

int ways_of(Filter filter) { return filter == Filter::solve ? kWays : 1; }

}  // namespace

template <class Real>
Recurrence<Real>::Recurrence(const Geometry& geometry, int components, Index stride)
    : spectrum_(geometry.block()),
      components_(components),
      stride_(stride),
      tables_{.modes = spectrum_.modes(), .pitch = round_up(spectrum_.modes(), Decay<Real>::kLine)},
      entering_(components * spectrum_.segments * kWays * tables_.pitch),
      sums_(entering_.size()),
      ring_(geometry, components) {
  for (int way = 0; way < kWays; ++way) {
    own_[way] = AlignedArray<Real>(components * tables_.pitch);
    others_[way] = AlignedArray<Real>(components * tables_.pitch);
  }
}

template <class Real>
void Recurrence<Real>::set_operator(double kinetic, double mass2) {
  constexpr Index kLine = Decay<Real>::kLine;
  const auto period = static_cast<double>(spectrum_.size[0]);
  const auto slice = static_cast<double>(spectrum_.size[1] * spectrum_.size[2] * spectrum_.size[3]);
  Decay<Real> decay{.logarithm = std::vector(tables_.pitch, -std::numeric_limits<double>::infinity())};
  tables_.ratio = AlignedArray<Real>(tables_.pitch);
  tables_.gain = AlignedArray<Real>(tables_.pitch);
  parallel_for(tables_.modes, 64 * tables_.modes, [&](Index mode) {
    const double gap = kinetic * spectrum_.momentum_squared(mode) + mass2;
    const double r_over_z = 2 / (2 * kinetic + gap + std::sqrt(gap * (gap + 4 * kinetic)));
    tables_.ratio[mode] = std::min<Real>(r_over_z * kinetic, 1 - std::numeric_limits<Real>::epsilon());
    tables_.gain[mode] = static_cast<Real>(r_over_z / slice);
    decay.logarithm[mode] = std::log(static_cast<double>(tables_.ratio[mode]));
  });

  strip_reach_.assign(divide_up(tables_.modes, kStripModes), 0);
  for (Index first = 0; first < tables_.pitch; first += kLine) {
    const double slowest = *std::max_element(&decay.logarithm[first], &decay.logarithm[first] + kLine);
    decay.reach.push_back(1 + static_cast<Index>(std::min(period, std::log(decay.kNegligible) / slowest)));
    Index& of_strip = strip_reach_[first / kStripModes];
    of_strip = std::max(of_strip, decay.reach.back());
  }

  tables_.segment_power = decay.powers(spectrum_.segment_slices);
  tables_.last_segment_power =
      decay.powers(spectrum_.segment(std::max<Index>(0, spectrum_.segments - 1)).size());
  tables_.others_power = decay.powers(spectrum_.size[0] - spectrum_.slices.size());
  tables_.all_laps = decay.tabulate(
      tables_.pitch, [&](Index mode) { return -1 / std::expm1(period * decay.logarithm[mode]); });
  ring_.set_decay(decay);
}

template <class Real>
Real* Recurrence<Real>::entrance(AlignedArray<Real>& ends, int component, Index segment, int way) const {
  const Index segments = spectrum_.segments;
  segment += segment < 0 ? segments : segment == segments ? -segments : 0;
  return ends.data() + ((component * segments + segment) * kWays + way) * tables_.pitch;
}

/// Each strip has the planes of `ends` at the segment that lies `onward` along each way.
template <class Real>
template <class Work>
void Recurrence<Real>::for_each_strip(Range segments, AlignedArray<Real>& ends, Index onward,
                                      const Work& work) {
  const Index strips = std::ssize(strip_reach_);
  const Index values = segments.size() * spectrum_.segment_slices * tables_.modes * components_;
  parallel_for(segments, strips, values, [&](Index number, Index strip) {
    const Range slices = spectrum_.segment(number);
    for (int a = 0; a < components_; ++a) {
      work(Strip<Real>{.modes = piece_of({0, tables_.modes}, kStripModes, strip),
                       .slices = slices.size(),
                       .reach = std::min(slices.size(), strip_reach_[strip]),
                       .u = entrance(ends, a, number + onward, 0),
                       .w = entrance(ends, a, number - onward, 1)},
           a * stride_ + slices.begin * tables_.modes);
    }
  });
}

template <class Real>
void Recurrence<Real>::sum_ends(Filter filter, const Real* modes, Range segments) {
  const auto sum = recurrence_kernels<Real>().sum_ends;
  for_each_strip(segments, sums_, 1,
                 [&](const Strip<Real>& strip, Index start) { sum(tables_, filter, strip, modes + start); });
}

template <class Real>
void Recurrence<Real>::run(Filter filter, Real* modes, Range segments) {
  const auto run = recurrence_kernels<Real>().run;
  for_each_strip(segments, entering_, 0,
                 [&](const Strip<Real>& strip, Index start) { run(tables_, filter, strip, modes + start); });
}

template <class Real>
void Recurrence<Real>::connect(Filter filter) {
  const RecurrenceKernels<Real>& kernels = recurrence_kernels<Real>();
  const Index segments = spectrum_.segments;
  std::swap(entering_, sums_);
  const auto for_each_chain = [&](const auto& work) {
    parallel_for(std::ssize(strip_reach_), (segments + 2) * tables_.pitch * components_, [&](Index strip) {
      for (int way = 0; way < ways_of(filter); ++way) {
        for (int a = 0; a < components_; ++a) {
          work(SegmentChain<Real>{.modes = piece_of({0, tables_.pitch}, kStripModes, strip),
                                  .segments = segments,
                                  .upwards = way == 0,
                                  .is_whole_ring = ring_.is_alone(),
                                  .ends = entrance(entering_, a, 0, way),
                                  .own = own_[way].data() + a * tables_.pitch,
                                  .others = others_[way].data() + a * tables_.pitch});
        }
      }
    });
  };
  const auto join = [&](const SegmentChain<Real>& chain) { kernels.join(tables_, chain); };
  const auto enter = [&](const SegmentChain<Real>& chain) { kernels.enter(tables_, chain); };
  if (ring_.is_alone())
    return for_each_chain([&](const SegmentChain<Real>& chain) { join(chain), enter(chain); });
  for_each_chain(join);
  ring_.sum_others(own_, others_, ways_of(filter));
  for_each_chain(enter);
}

template class Recurrence<float>;
template class Recurrence<double>;

}  // namespace leapfield
