// The checksum of an array of 64-bit values. It is a sum, so ranks and batches can each add their part.
#pragma once

#include <cstdint>
#include <span>

#include "lattice/field.hpp"

namespace leapfield {

/// Σ_i mix(bits_i + (i + 1) · 0x9E3779B97F4A7C15) modulo 2^64, where mix is the finaliser of SplitMix64. That
/// is a bijection, so any change to one value changes the sum. Files hold it as an int64.
using Checksum = std::uint64_t;

/// The terms of `values`, which begin at position `first` of the array.
Checksum checksum_of(std::span<const double> values, Index first = 0);
Checksum checksum_of(std::span<const Index> values, Index first = 0);
/// A block's terms of the array [component, global site]. Its components lie `stride` apart.
Checksum local_checksum(const Block& block, const double* values, int components, Index stride);
Checksum local_checksum(const Field& field);

/// Replaces each rank's terms by the sums over all ranks. Collective.
void complete_checksums(const Communicator& communicator, std::span<Checksum> sums);
/// Collective.
Checksum checksum_of(const Field& field);

}  // namespace leapfield
