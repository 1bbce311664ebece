// The scalar observables, as functions of the means of a few numbers from each Summary.
#pragma once

#include <array>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "lattice/block.hpp"
#include "statistics/quantity.hpp"

namespace leapfield {

/// The Summary of many fields, a column for each member: from a run's history or from its configurations.
struct SummarySeries {
  std::vector<double> action;
  std::vector<double> phi2;
  std::vector<double> gradient2;
  std::vector<double> lowest_mode;
  std::vector<double> m0;  ///< the magnetization along the source
  std::vector<double> m2;  ///< its square, over all components

  std::size_t size() const { return action.size(); }
  /// Appends one row to `m0` and `m2`.
  void add_magnetization(std::span<const double> components);
};

/// The numbers whose means the scalar observables are made of.
enum Moment { kAction, kPhi2, kLowestMode, kM0, kAbsM, kM2, kM4, kMoments };
template <class Number>
using MomentSet = std::array<Number, kMoments>;

inline MomentSet<double> moments_of(const SummarySeries& series, std::size_t row) {
  const double m2 = series.m2[row];
  return {series.action[row],
          series.phi2[row],
          series.lowest_mode[row],
          series.m0[row],
          std::sqrt(m2),
          m2,
          m2 * m2};
}

/// Their plain means over the rows of an ensemble.
MomentSet<Quantity> mean_moments(const SummarySeries& series,
                                 const std::shared_ptr<const Ensemble>& ensemble);

template <class Value>
struct Named {
  std::string name;
  Value value;
};

/// The value of that name, which must be there.
template <class Value>
const Value& named(const std::vector<Named<Value>>& list, std::string_view name) {
  return std::ranges::find(list, name, &Named<Value>::name)->value;
}

/// k̂² = 4 sin²(k/2) for k = 2π `mode` / `extent`.
double momentum2(Index mode, Index extent);

/// The means may be plain or reweighted. Without a source ⟨m⟩ vanishes, and is left out.
std::vector<Named<Quantity>> scalar_observables(const MomentSet<Quantity>& means, const LatticeSize& size,
                                                bool has_source);

/// Whether m² is so sharply peaked that the field counts as ordered.
bool is_ordered(const MomentSet<Quantity>& means, int dimensions, int components);

/// The correlation length from the propagator at the two lowest non-zero momenta along an axis.
Quantity connected_length(const Quantity& lowest_mode, const Quantity& second_mode, Index extent);

/// The zero-momentum four-point coupling, or for one ordered component 3χ/(⟨|m|⟩² ξ^d). Unknown for an
/// ordered O(N) field, whose Goldstone modes leave it undefined.
Quantity renormalized_coupling(const MomentSet<Quantity>& means, const Quantity& connected_length,
                               const LatticeSize& size, int components, bool ordered);

}  // namespace leapfield
