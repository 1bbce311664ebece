#include "lattice/random.hpp"

#include <algorithm>
#include <numbers>

#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lattice/random.cpp"
#include <hwy/foreach_target.h>

#include <Random123/philox.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr Index kBlocksPerGroup = 8;
using Wide = hn::CappedTag<std::uint64_t, kBlocksPerGroup>;
using Narrow = hn::Repartition<std::uint32_t, Wide>;
using Reals = hn::Rebind<double, Wide>;
constexpr Index kLanes = hn::MaxLanes(Wide());

HWY_INLINE hn::Vec<Wide> multiply_low_halves(hn::Vec<Wide> a, std::uint32_t b) {
  return hn::MulEven(hn::BitCast(Narrow(), a), hn::Set(Narrow(), b));
}

HWY_INLINE hn::Vec<Wide> join(hn::Vec<Wide> low, hn::Vec<Wide> high) {
  return hn::BitCast(Wide(),
                     hn::OddEven(hn::BitCast(Narrow(), hn::ShiftLeft<32>(high)), hn::BitCast(Narrow(), low)));
}

/// Philox4x32-10 on `Vectors` vectors of blocks, side by side to hide each round's latency. A word lives
/// in the low half of a lane; what is in the high half never matters.
template <int Vectors>
HWY_INLINE void philox(RandomKey key, const std::uint32_t* counter, Index block,
                       std::uint64_t* HWY_RESTRICT out) {
  const Wide wide;
  hn::Vec<Wide> x[Vectors][4];
  for (int i = 0; i < Vectors; ++i) {
    x[i][0] = hn::Iota(wide, 0) + hn::Set(wide, block + i * kLanes);
    x[i][1] = hn::ShiftRight<32>(x[i][0]) | hn::Set(wide, counter[1]);
    x[i][2] = hn::Set(wide, counter[2]);
    x[i][3] = hn::Set(wide, counter[3]);
  }
  auto key0 = hn::Set(wide, key);
  auto key1 = hn::Set(wide, key >> 32);
  HWY_UNROLL(10)
  for (int round = 0; round < 10; ++round) {
    for (auto& words : x) {
      const auto first = multiply_low_halves(words[0], PHILOX_M4x32_0);
      const auto second = multiply_low_halves(words[2], PHILOX_M4x32_1);
      words[0] = hn::Xor3(hn::ShiftRight<32>(second), words[1], key0);
      words[1] = second;
      words[2] = hn::Xor3(hn::ShiftRight<32>(first), words[3], key1);
      words[3] = first;
    }
    key0 += hn::Set(wide, PHILOX_W32_0);
    key1 += hn::Set(wide, PHILOX_W32_1);
  }
  for (int i = 0; i < Vectors; ++i) {
    std::uint64_t* at =
        out + i * kLanes / kBlocksPerGroup * 2 * kBlocksPerGroup + i * kLanes % kBlocksPerGroup;
    hn::StoreU(join(x[i][0], x[i][1]), wide, at);
    hn::StoreU(join(x[i][2], x[i][3]), wide, at + kBlocksPerGroup);
  }
}

/// Fills 128 bytes for each group of eight blocks.
void fill_bits(RandomKey key, const std::uint32_t* counter, Range groups, void* memory) {
  constexpr int kAtOnce = 4;
  constexpr Index kGroupsAtOnce = kAtOnce * kLanes / kBlocksPerGroup;
  auto* out = static_cast<std::uint64_t*>(memory);
  Index group = groups.begin;
  for (; group + kGroupsAtOnce <= groups.end;
       group += kGroupsAtOnce, out += kGroupsAtOnce * 2 * kBlocksPerGroup) {
    philox<kAtOnce>(key, counter, group * kBlocksPerGroup, out);
  }
  for (; group < groups.end; ++group, out += 2 * kBlocksPerGroup) {
    philox<kBlocksPerGroup / kLanes>(key, counter, group * kBlocksPerGroup, out);
  }
}

/// The midpoints of 2^52 equal parts of (0, 1).
HWY_INLINE hn::Vec<Reals> to_uniform(hn::Vec<Reals> bits) {
  const auto fraction = hn::BitCast(Reals(), hn::ShiftRight<12>(hn::BitCast(Wide(), bits)));
  return hn::Or(fraction, hn::Set(Reals(), 1.0)) - hn::Set(Reals(), 1 - 0x1p-53);
}

/// cos x from the term of power 0, or (sin x)/x from that of power 1. Exact to rounding for |x| ≤ π/4.
template <int kPower>
HWY_INLINE hn::Vec<Reals> taylor_series(hn::Vec<Reals> x2) {
  constexpr double kCoefficient = [] {
    double coefficient = kPower % 4 < 2 ? 1 : -1;
    for (int n = 2; n <= kPower; ++n) coefficient /= n;
    return coefficient;
  }();
  if constexpr (kPower >= 15) {
    return hn::Set(Reals(), kCoefficient);
  } else {
    return hn::MulAdd(taylor_series<kPower + 2>(x2), x2, hn::Set(Reals(), kCoefficient));
  }
}

/// Box and Muller's transform, in place on the bits.
void fill_normals(RandomKey key, const std::uint32_t* counter, Range groups, void* memory) {
  const Reals reals;
  fill_bits(key, counter, groups, memory);
  const auto each_pair = [&](auto use) HWY_ATTR {
    for (Index group = 0; group < groups.size(); ++group) {
      double* first = static_cast<double*>(memory) + group * 2 * kBlocksPerGroup;
      for (Index lane = 0; lane < kBlocksPerGroup; lane += kLanes)
        use(first + lane, first + lane + kBlocksPerGroup);
    }
  };
  each_pair([&](double* first, double*) HWY_ATTR {
    const auto logarithm = hn::Log(reals, to_uniform(hn::LoadU(reals, first)));
    hn::StoreU(hn::Sqrt(hn::Set(reals, -2.0) * logarithm), reals, first);
  });
  each_pair([&](double* first, double* second) HWY_ATTR {
    // An angle within an eighth of a turn needs no range reduction. Two of the bits that `to_uniform`
    // drops then choose among the four quarters of the circle.
    const auto bits = hn::LoadU(reals, second);
    const auto angle = hn::Set(reals, std::numbers::pi / 2) * (to_uniform(bits) - hn::Set(reals, 0.5));
    const auto sign = hn::BitCast(reals, hn::ShiftLeft<63>(hn::BitCast(Wide(), bits)));
    const auto swapped = hn::RebindMask(reals, hn::TestBit(hn::BitCast(Wide(), bits), hn::Set(Wide(), 2)));
    const auto radius = hn::Xor(hn::LoadU(reals, first), sign);
    const auto cosine = radius * taylor_series<0>(angle * angle);
    const auto sine = radius * angle * taylor_series<1>(angle * angle);
    hn::StoreU(hn::IfThenElse(swapped, sine, cosine), reals, first);
    hn::StoreU(hn::IfThenElse(swapped, cosine, sine), reals, second);
  });
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {
namespace {

HWY_EXPORT(fill_bits);
HWY_EXPORT(fill_normals);

/// Numbers come in groups of 128 bytes. A piece that starts or ends inside a group goes through a buffer.
template <class T, class Fill>
void fill_by_groups(Index first, std::span<T> out, const Fill& fill) {
  constexpr Index kGroup = 128 / sizeof(T);
  constexpr Index kPiece = 32 * kGroup;
  while (!out.empty()) {
    const Index skipped = first % kGroup;
    const Index made = std::min(kPiece - skipped, std::ssize(out));
    const Range groups{first / kGroup, divide_up(first + made, kGroup)};
    if (made == groups.size() * kGroup) {
      fill(groups, out.data());
    } else {
      alignas(64) std::array<T, kPiece> buffer;
      fill(groups, buffer.data());
      std::copy_n(buffer.begin() + skipped, made, out.begin());
    }
    first += made;
    out = out.subspan(made);
  }
}

template <class T>
void fill_with_bits(RandomKey key, const std::uint32_t* counter, Index first, std::span<T> out) {
  fill_by_groups(first, out, [&](Range groups, void* memory) {
    HWY_DYNAMIC_DISPATCH(fill_bits)(key, counter, groups, memory);
  });
}

}  // namespace

RandomStream::RandomStream(RandomKey key, Trajectory trajectory, Purpose purpose, int round, int component)
    : key_(key),
      counter_{0, static_cast<std::uint32_t>(component) << 16, static_cast<std::uint32_t>(trajectory.number),
               static_cast<std::uint32_t>(trajectory.number >> 32) | static_cast<std::uint32_t>(round) << 8 |
                   static_cast<std::uint32_t>(purpose) << 24 |
                   static_cast<std::uint32_t>(trajectory.phase) << 31} {}

std::array<std::uint32_t, 4> RandomStream::block(Index number) const {
  const auto bits =
      r123::Philox4x32()({{static_cast<std::uint32_t>(number),
                           static_cast<std::uint32_t>(number >> 32) | counter_[1], counter_[2], counter_[3]}},
                         {{static_cast<std::uint32_t>(key_), static_cast<std::uint32_t>(key_ >> 32)}});
  return {bits[0], bits[1], bits[2], bits[3]};
}

double RandomStream::uniform(Index number) const {
  const auto bits = block(number);
  return (static_cast<double>((std::uint64_t{bits[1]} << 32 | bits[0]) >> 12) + 0.5) * 0x1p-52;
}

void RandomStream::normals(Index first, std::span<double> out) const {
  fill_by_groups(first, out, [&](Range groups, void* memory) {
    HWY_DYNAMIC_DISPATCH(fill_normals)(key_, counter_.data(), groups, memory);
  });
}

void RandomStream::words(Index first, std::span<std::uint32_t> out) const {
  fill_with_bits(key_, counter_.data(), first, out);
}

void RandomStream::halves(Index first, std::span<std::uint16_t> out) const {
  fill_with_bits(key_, counter_.data(), first, out);
}

void RandomStream::bytes(Index first, std::span<std::uint8_t> out) const {
  fill_with_bits(key_, counter_.data(), first, out);
}

}  // namespace leapfield
#endif
