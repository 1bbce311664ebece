// Counter-based random numbers (Philox4x32-10): a number depends on what it is for, and on nothing else.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "lattice/range.hpp"

namespace leapfield {

/// Tells chains apart. Two chains with one key merge, whatever their starts.
using RandomKey = std::uint64_t;

enum class Phase { warmup, production };

/// Names a trajectory. Numbers start at 1 in each phase, and stay below 2^40.
struct Trajectory {
  Phase phase;
  Index number;
};

/// The values are part of the counter, so append only.
enum class Purpose {
  hot_start,
  momentum,
  length,
  accept,
  tree,
  reflection,
  cluster_direction,
  cluster_bond,
  cluster_ghost,
  cluster_flip,
  sweep_proposal,
  sweep_accept,
  sweep_width,
  well_shift,
};

inline constexpr int kMaxComponents = 1 << 16;
inline constexpr int kMaxRounds = 1 << 16;

/// An array of random numbers without end. Read one stream through only one of its methods.
///
/// The counter's four words, from the lowest bit up:
///   0: block number, bits 0-31        1: block number, bits 32-47 | component (16)
///   2: trajectory, bits 0-31          3: trajectory, bits 32-39 | round (16) | purpose (7) | phase (1)
class RandomStream {
 public:
  /// `round` counts the sweeps or cluster updates of a trajectory; `component` is a field component or a
  /// bond direction.
  RandomStream(RandomKey key, Trajectory trajectory, Purpose purpose, int round = 0, int component = 0);

  /// The 128 bits of one block.
  std::array<std::uint32_t, 4> block(Index number) const;
  /// Uniform in (0, 1), from block `number`.
  double uniform(Index number = 0) const;

  /// Standard normal numbers `first`, `first + 1`, ... Block 8g + j gives numbers 16g + j and 16g + 8 + j.
  void normals(Index first, std::span<double> out) const;
  /// Uniform words `first`, `first + 1`, ... Block 8g + j gives words 32g + 2j + {0, 1, 16, 17}.
  void words(Index first, std::span<std::uint32_t> out) const;
  /// The same bits in smaller pieces, the low end of a word first.
  void halves(Index first, std::span<std::uint16_t> out) const;
  void bytes(Index first, std::span<std::uint8_t> out) const;

 private:
  RandomKey key_;
  std::array<std::uint32_t, 4> counter_;
};

}  // namespace leapfield
