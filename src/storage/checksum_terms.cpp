// The terms of a checksum, compiled for each instruction set: with AVX-512 they vectorise well.
#include <bit>

#include "lattice/simd.hpp"
#include "storage/checksum.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "storage/checksum_terms.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leapfield::HWY_NAMESPACE {

template <class T>
HWY_INLINE Checksum terms(const T* values, std::size_t count, Index first) {
  constexpr Checksum kGolden = 0x9E3779B97F4A7C15;
  Checksum sum = 0;
  Checksum offset = static_cast<Checksum>(first) * kGolden;
  for (std::size_t i = 0; i < count; ++i) {
    offset += kGolden;
    Checksum bits = std::bit_cast<Checksum>(values[i]) + offset;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    sum += bits ^ (bits >> 31);
  }
  return sum;
}

Checksum real_terms(const double* values, std::size_t count, Index first) {
  return terms(values, count, first);
}
Checksum integer_terms(const Index* values, std::size_t count, Index first) {
  return terms(values, count, first);
}

}  // namespace leapfield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leapfield {

HWY_EXPORT(real_terms);
HWY_EXPORT(integer_terms);

Checksum checksum_of(std::span<const double> values, Index first) {
  return HWY_DYNAMIC_DISPATCH(real_terms)(values.data(), values.size(), first);
}
Checksum checksum_of(std::span<const Index> values, Index first) {
  return HWY_DYNAMIC_DISPATCH(integer_terms)(values.data(), values.size(), first);
}

}  // namespace leapfield
#endif
