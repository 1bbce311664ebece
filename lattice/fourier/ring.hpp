// Carrying the recurrences from rank to rank around axis 0, in ⌈log₂ P⌉ rounds of one message each way.
//
// After a round, a rank knows what the m − 1 ranks behind it contribute. A rank that far back tells it of as
// many again, or of one more with its own sum, whichever leads to m = P in the end. A mode leaves the rounds
// once it has decayed to nothing over m − 1 ranks, so the traffic does not grow with P.
#pragma once

#include <array>
#include <vector>

#include "lattice/fourier/decay.hpp"
#include "lattice/geometry.hpp"

namespace leapfield {

/// Ways around the ring: that of u, towards later slices, and that of w.
inline constexpr int kWays = 2;

/// The values of m, from 1 to `ranks`.
std::vector<int> ring_windows(int ranks);

/// The ranks that hold the same modes as this one.
template <class Real>
class Ring {
 public:
  /// For each way, one component after another of all lines.
  using Planes = std::array<AlignedArray<Real>, kWays>;

  Ring(const Geometry& geometry, int components);

  bool is_alone() const { return ranks_.size() == 1; }
  void set_decay(const Decay<Real>& decay);

  /// `own` is this rank's recurrences at their ends, run from zero. Sets `others` to what one lap over all
  /// other ranks brings to their starts. Does the first `ways` ways. Collective.
  void sum_others(const Planes& own, Planes& others, int ways);

 private:
  static constexpr Index kLine = Decay<Real>::kLine;

  /// Any round but the first, in which neighbours just hand on their own sums.
  struct Round {
    int distance;
    bool adds_own;
    std::vector<Index> lines;
    Planes weight;  ///< of what is received, for those lines
  };

  Index slices_behind(int way, int count) const;
  void shift(const Planes& sent, Planes& received, Index count, int distance, int ways) const;

  Communicator ranks_;
  std::vector<Index> slices_;  // on each rank
  int components_;
  Index pitch_ = 0;
  AlignedArray<Real> own_power_;
  std::vector<Round> rounds_;
  Planes sent_;
  Planes received_;
};

}  // namespace leapfield
