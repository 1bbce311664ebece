// The sums over a field that every trajectory records, and from which the scalar observables follow.
#pragma once

#include <numeric>
#include <vector>

#include "actions/action.hpp"
#include "lattice/chunk_sums.hpp"

namespace leapfield {

struct Summary {
  double action = 0;     ///< S/V
  double phi2 = 0;       ///< Σφ²/V
  double gradient2 = 0;  ///< Σ(∇φ)²/V
  /// F = |Σ_x φ(x) exp(2πi x_0/L_0)|²/V, summed over components: V m² at the lowest momentum along axis 0.
  double lowest_mode = 0;
  std::vector<double> magnetization;  ///< Σφ/V, for each component

  double m_squared() const {
    return std::inner_product(magnetization.begin(), magnetization.end(), magnetization.begin(), 0.0);
  }
};

/// Measures fields of one geometry and action in a single pass. Both must outlive it.
class Surveyor {
 public:
  Surveyor(const Geometry& geometry, const Action& action);

  /// Refreshes the halo of `phi`. Collective.
  void summarise(Field& phi, Summary& summary);
  Summary summarise(Field& phi) {
    Summary summary;
    summarise(phi, summary);
    return summary;
  }
  /// This rank's part of S for the field last summarised.
  const CompensatedSum& local_action() const { return local_action_; }

 private:
  const Action& action_;
  AlignedArray<double> cosines_;  // of 2π x_0/L_0, for each local slice
  AlignedArray<double> sines_;
  ChunkSums sums_;
  std::vector<double> totals_;
  CompensatedSum local_action_;
};

}  // namespace leapfield
