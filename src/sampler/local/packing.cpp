#include "sampler/local/packing.hpp"

#include "lattice/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/local/packing.cpp"
#include <hwy/foreach_target.h>

#include "sampler/local/trials-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

/// Of two vectors of consecutive sites, those at even or odd places.
template <int kParity>
HWY_INLINE Vector every_other(Vector low, Vector high) {
  return kParity == 0 ? hn::ConcatEven(Doubles(), high, low) : hn::ConcatOdd(Doubles(), high, low);
}

/// A stripe that starts at `here[kParity]`. `beside` holds the same column of the neighbouring rows; `left` and
/// `right` are the sites before and after the stripe.
template <int kParity, std::size_t kRows>
HWY_INLINE void gather_stripe(const double* here, const std::array<const double*, kRows>& beside, double left, double right,
                              Index count, Vector kinetic, Vector source, double* present, double* pull) {
  const auto step = [&](Index i, bool starts, bool ends) HWY_ATTR __attribute__((always_inline)) {
    const Index x = 2 * i;
    const Vector low = load(here + x);
    const Vector high = load(here + x + kLanes);
    const Index shift = kParity == 0 ? x - 1 : x + 1;
    const Vector shifted = every_other<kParity>(load(here + shift), load(here + shift + kLanes));
    Vector back = kParity == 0 ? shifted : every_other<0>(low, high);
    Vector forth = kParity == 0 ? every_other<1>(low, high) : shifted;
    if (kParity == 0 && starts) back = hn::IfThenElse(hn::FirstN(Doubles(), 1), broadcast(left), back);
    if (ends) forth = hn::IfThenElse(to_mask(Doubles(), Word{1} << (count - 1 - i)), broadcast(right), forth);
    Vector sum = back + forth;
    if constexpr (kRows > 0) {
      Vector across_low = load(beside[0] + x);
      Vector across_high = load(beside[0] + x + kLanes);
      HWY_UNROLL(6)
      for (std::size_t row = 1; row < kRows; ++row) {
        across_low += load(beside[row] + x);
        across_high += load(beside[row] + x + kLanes);
      }
      sum += every_other<kParity>(across_low, across_high);
    }
    store(every_other<kParity>(low, high), present + i, kLanes);
    store(hn::MulAdd(kinetic, sum, source), pull + i, kLanes);
  };
  if (count <= kLanes) return step(0, true, true);
  step(0, true, false);
  Index i = kLanes;
  for (; i + kLanes < count; i += kLanes) step(i, false, false);
  step(i, false, true);
}

template <int kDimensions>
Index gather_patch(const double* field, const Patch patch, const Stripes stripes, double kinetic, double source, double* present, double* pull) {
  constexpr std::size_t kRows = 2 * (kDimensions - 1);
  Index count = 0;
  for (Index row = 0, start = 0; row < patch.rows; ++row, start += patch.length) {
    const Stripe stripe = stripes.of(patch, row);
    if (stripe.count == 0) continue;
    const Index column = stripe.first & ~1;
    const double* here = field + patch.offset + start + column;
    std::array<const double*, kRows> beside;
    if constexpr (kRows > 0) {
      beside[0] = row == 0 ? field + patch.above + column : here - patch.length;
      beside[1] = row + 1 == patch.rows ? field + patch.below + column : here + patch.length;
      for (std::size_t i = 2; i < kRows; ++i) beside[i] = field + patch.outer[i - 2] + start + column;
    }
    const Index after = stripe.first + 2 * stripe.count - 1;
    const double left = column == 0 ? field[patch.left + row * patch.side_stride] : here[-1];
    const double right = after == patch.length ? field[patch.right + row * patch.side_stride] : here[after - column];
    if (stripe.first == column) {
      gather_stripe<0>(here, beside, left, right, stripe.count, broadcast(kinetic), broadcast(source), present + count, pull + count);
    } else {
      gather_stripe<1>(here, beside, left, right, stripe.count, broadcast(kinetic), broadcast(source), present + count, pull + count);
    }
    count += stripe.count;
  }
  return count;
}

void gather_chunk(const Field& phi, const Chunk& chunk, const Stripes* stripes, SiteBatch& batch) {
  constexpr std::array kByDimensions{gather_patch<1>, gather_patch<2>, gather_patch<3>, gather_patch<4>};
  const auto gather = kByDimensions[phi.geometry().dimensions() - 1];
  for (int a = 0; a < batch.components; ++a) {
    Index at = a * batch.stride;
    for (std::size_t i = 0; i < chunk.patches.size(); ++i) {
      at += gather(phi.data(a), chunk.patches[i], stripes[i], batch.kinetic, a == 0 ? batch.source : 0, &batch.present[at], &batch.pull[at]);
    }
    batch.count = at - a * batch.stride;
  }
}

void scatter_chunk(const SiteBatch& batch, const Chunk& chunk, const Stripes* stripes, Field& phi) {
  const Doubles doubles;
  const hn::RebindToSigned<Doubles> places;
  const auto twice = hn::ShiftRight<1>(hn::Iota(places, 0));
  const auto first_half = hn::IndicesFromVec(doubles, twice);
  const auto second_half = hn::IndicesFromVec(doubles, twice + hn::Set(places, kLanes / 2));
  const auto put = [&](const double* from, Word lanes, double* to) HWY_ATTR {
    const Vector values = load(from);
    hn::BlendedStore(hn::TableLookupLanes(values, first_half), to_mask(doubles, lanes), doubles, to);
    hn::BlendedStore(hn::TableLookupLanes(values, second_half), to_mask(doubles, lanes >> kLanes), doubles, to + kLanes);
  };
  for (int a = 0; a < batch.components; ++a) {
    const double* moved = &batch.proposed[a * batch.stride];
    for (std::size_t number = 0; number < chunk.patches.size(); ++number) {
      const Patch patch = chunk.patches[number];
      const Stripes in_patch = stripes[number];
      double* start = phi.data(a) + patch.offset;
      for (Index row = 0; row < patch.rows; ++row, start += patch.length) {
        const Stripe stripe = in_patch.of(patch, row);
        double* to = start + (stripe.first & ~1);
        const Word lanes = Word{0x5555} << (stripe.first & 1);
        Index left = stripe.count;
        for (; left > kLanes; left -= kLanes, moved += kLanes, to += 2 * kLanes) put(moved, lanes, to);
        put(moved, lanes & ((Word{1} << 2 * left) - 1), to);
        moved += left;
      }
    }
  }
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {
namespace {

HWY_EXPORT(gather_chunk);
HWY_EXPORT(scatter_chunk);

}  // namespace

void gather(const Field& phi, const Chunk& chunk, const Stripes* stripes, SiteBatch& batch) {
  HWY_DYNAMIC_DISPATCH(gather_chunk)(phi, chunk, stripes, batch);
}

void scatter(const SiteBatch& batch, const Chunk& chunk, const Stripes* stripes, Field& phi) {
  HWY_DYNAMIC_DISPATCH(scatter_chunk)(batch, chunk, stripes, phi);
}

}  // namespace leapfield
#endif
