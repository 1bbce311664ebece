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

/// Every other row of a part of a patch, all with one stripe and the same offsets to their neighbours.
struct Band {
  Index first_row;
  Index rows;
  Stripe stripe;
  Index packed;       ///< where the first row's sites lie in the batch
  Index packed_step;  ///< from there to the next row's

  Index column() const { return stripe.first & ~1; }
  /// Where the last vector of a packed row starts.
  Index last_vector() const { return (stripe.count - 1) & -kLanes; }
};

/// Cuts a chunk's sites of one colour into bands, for `use(patch, band)`. Returns the number of sites.
template <class Use>
HWY_INLINE Index for_each_band(const Chunk& chunk, const Stripes* stripes, const Use& use) {
  Index packed = 0;
  for (const Patch& patch : chunk.patches) {
    const auto [even, odd] = stripes->by_parity;
    const Index last = patch.rows - 1;
    const Index pair = even.count + odd.count;
    const Index before_last = last / 2 * pair + last % 2 * even.count;
    const std::array<Band, 4> bands{{{0, std::min<Index>(last, 1), even, packed, 0},
                                     {1, last / 2, odd, packed + even.count, pair},
                                     {2, (last - 1) / 2, even, packed + pair, pair},
                                     {last, 1, stripes->last_row, packed + before_last, 0}}};
    HWY_UNROLL(1)
    for (const Band& band : bands) {
      if (band.rows > 0 && band.stripe.count > 0) use(patch, band);
    }
    packed += before_last + stripes++->last_row.count;
  }
  return packed;
}

template <int kDimensions, int kParity>
void gather_band(const double* field, const Patch& patch, const Band& band, double source, SiteBatch& batch,
                 Index first_entry) {
  constexpr int kRows = 2 * (kDimensions - 1);
  const Index length = patch.length;
  const Index start = patch.offset + band.first_row * length;
  std::array<Index, kRows> beside;
  if constexpr (kRows > 0) {
    beside[0] = band.first_row == 0 ? patch.above - start : -length;
    beside[1] = band.first_row + 1 == patch.rows ? patch.below - start : length;
    for (int i = 2; i < kRows; ++i) beside[i] = patch.outer[i - 2] - patch.offset;
  }
  const Index last = band.last_vector();
  const Index last_count = band.stripe.count - last;
  const auto starts_row = hn::FirstN(Doubles(), band.stripe.first == 0 ? 1 : 0);
  const bool reaches_end = band.stripe.first + 2 * band.stripe.count - 1 == length;
  const auto ends_row = to_mask(Doubles(), Word{reaches_end} << (last_count - 1));
  const Vector kinetic = broadcast(batch.kinetic);
  const double* row = field + start + band.column();
  const double* left = field + patch.left + band.first_row * patch.side_stride;
  const Index to_right = patch.right - patch.left;
  const Index side_step = 2 * patch.side_stride;
  const Index packed_step = band.packed_step;
  double* present = &batch.present[first_entry + band.packed];
  double* pull = &batch.pull[first_entry + band.packed];

  const auto step = [&](Index i, bool starts, bool ends) HWY_ATTR __attribute__((always_inline)) {
    const double* here = row + 2 * i;
    const Vector low = load(here);
    const Vector high = load(here + kLanes);
    const double* aside = kParity == 0 ? here - 1 : here + 1;
    const Vector shifted = every_other<kParity>(load(aside), load(aside + kLanes));
    Vector back = kParity == 0 ? shifted : every_other<0>(low, high);
    Vector forth = kParity == 0 ? every_other<1>(low, high) : shifted;
    if (kParity == 0 && starts) back = hn::IfThenElse(starts_row, broadcast(*left), back);
    if (ends) forth = hn::IfThenElse(ends_row, broadcast(left[to_right]), forth);
    Vector sum = back + forth;
    if constexpr (kRows > 0) {
      Vector across_low = load(here + beside[0]);
      Vector across_high = load(here + beside[0] + kLanes);
      HWY_UNROLL(6)
      for (int k = 1; k < kRows; ++k) {
        across_low += load(here + beside[k]);
        across_high += load(here + beside[k] + kLanes);
      }
      sum += every_other<kParity>(across_low, across_high);
    }
    store(every_other<kParity>(low, high), present + i, ends ? last_count : kLanes);
    store(hn::MulAdd(kinetic, sum, broadcast(source)), pull + i, ends ? last_count : kLanes);
  };
  const auto for_each_row = [&](const auto& use) HWY_ATTR __attribute__((always_inline)) {
    for (Index rows = band.rows; rows > 0; --rows) {
      use();
      row += 2 * length, left += side_step, present += packed_step, pull += packed_step;
    }
  };
  if (last == 0) return for_each_row([&]() HWY_ATTR { step(0, true, true); });
  for_each_row([&]() HWY_ATTR {
    step(0, true, false);
    for (Index i = kLanes; i < last; i += kLanes) step(i, false, false);
    step(last, false, true);
  });
}

void gather_chunk(const Field& phi, const Chunk& chunk, const Stripes* stripes, SiteBatch& batch) {
  static constexpr std::array kEven{gather_band<1, 0>, gather_band<2, 0>, gather_band<3, 0>,
                                    gather_band<4, 0>};
  static constexpr std::array kOdd{gather_band<1, 1>, gather_band<2, 1>, gather_band<3, 1>,
                                   gather_band<4, 1>};
  const int last_axis = phi.geometry().dimensions() - 1;
  batch.count = for_each_band(chunk, stripes, [&](const Patch& patch, const Band& band) {
    const auto gather = band.stripe.first % 2 == 0 ? kEven[last_axis] : kOdd[last_axis];
    for (int a = 0; a < batch.components; ++a) {
      gather(phi.data(a), patch, band, a == 0 ? batch.source : 0, batch, a * batch.stride);
    }
  });
}

HWY_INLINE void scatter_band(const double* packed, Index length, const Band band, double* field) {
  const Doubles doubles;
  const hn::RebindToSigned<Doubles> places;
  const auto twice = hn::ShiftRight<1>(hn::Iota(places, 0));
  const auto first_half = hn::IndicesFromVec(doubles, twice);
  const auto second_half = hn::IndicesFromVec(doubles, twice + hn::Set(places, kLanes / 2));
  const Index last = band.last_vector();
  const Word alternate = Word{0x5555} << (band.stripe.first & 1);
  const Word at_end = alternate & first_bits(2 * (band.stripe.count - last));
  const auto whole = to_mask(doubles, alternate);
  const auto end_low = to_mask(doubles, at_end);
  const auto end_high = to_mask(doubles, at_end >> kLanes);
  packed += band.packed;
  field += band.first_row * length + band.column();
  const auto put = [&](Index i, hn::Mask<Doubles> low, hn::Mask<Doubles> high) HWY_ATTR {
    const Vector values = load(packed + i);
    store_chosen(doubles, hn::TableLookupLanes(values, first_half), low, field + 2 * i);
    store_chosen(doubles, hn::TableLookupLanes(values, second_half), high, field + 2 * i + kLanes);
  };
  for (Index row = 0; row < band.rows; ++row, packed += band.packed_step, field += 2 * length) {
    for (Index i = 0; i < last; i += kLanes) put(i, whole, whole);
    put(last, end_low, end_high);
  }
}

void scatter_chunk(const SiteBatch& batch, const Chunk& chunk, const Stripes* stripes, Field& phi) {
  for_each_band(chunk, stripes, [&](const Patch& patch, const Band& band) HWY_ATTR {
    for (int a = 0; a < batch.components; ++a) {
      scatter_band(&batch.proposed[a * batch.stride], patch.length, band, phi.data(a) + patch.offset);
    }
  });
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
