// Means at couplings that were not simulated, by Ferrenberg and Swendsen's single- and multi-histogram
// method (Phys. Rev. Lett. 61, 2635 and 63, 1195), row by row and so without histograms.
#pragma once

#include "analysis/linear_algebra.hpp"
#include "analysis/samples.hpp"
#include "statistics/bins.hpp"

namespace leapfield {

/// One sample, seen from one key of its action. The sample must outlive it.
struct Anchor {
  Anchor(const Samples& rows, const std::string& key);

  const Samples* sample;
  double volume;
  double coupling;
  std::vector<double> slopes;  ///< ∂S/∂key for each row
  double mean_slope;
  double row_weight;  ///< independent samples in a row
  /// The couplings at which its rows still hold enough independent samples. Empty if it has too few itself.
  double lowest;
  double highest;

  bool is_usable() const { return lowest < highest; }
};

/// Joins usable anchors of one lattice, in order of coupling, each of which reaches the next.
class Reweighting {
 public:
  explicit Reweighting(std::vector<Anchor> anchors);

  std::size_t runs() const { return anchors_.size(); }
  /// The overlap: nothing outside it can be trusted.
  double lowest() const;
  double highest() const;

  /// The errors include those of the runs' relative free energies.
  MomentSet<Quantity> means_at(double coupling) const;

 private:
  /// Sums over the rows of p_j, the chance that a row with that slope came from run j.
  struct Census {
    std::vector<Matrix> counts;  ///< [run][j][bin]: Σ p_j
    Matrix stiffness;            ///< ∂(Σ p_j)/∂f_k
  };

  double chances_at(double slope, std::vector<double>& chances) const;
  Census take_census(bool all_rows);
  Census solve_free_energies(bool all_rows);
  double log_weight(double coupling, std::size_t run, std::size_t row) const;
  MomentSet<double> moments_at(double coupling, std::size_t run, std::size_t row) const;
  Matrix free_energy_derivatives(double coupling, double log_scale) const;

  std::vector<Anchor> anchors_;
  std::vector<Bins> bins_;
  double origin_;                       // slopes are counted from here, to keep exponents small
  std::vector<double> log_samples_;     // of each run, counting the independent ones
  std::vector<double> free_energies_;   // f = −log Z
  std::vector<Quantity> fluctuations_;  // of each f; their values are zero
  Matrix few_chances_;                  // [run][row × j]: each p_j, for a few thousand rows
  Matrix log_mixture_;                  // [run][row]: the density of all runs together
};

/// Sorts the usable anchors, and cuts them where neighbours do not reach each other.
std::vector<Reweighting> join_overlapping(std::vector<Anchor> anchors);

}  // namespace leapfield
