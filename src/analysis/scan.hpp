// A scan over one coupling and several lattice sizes: reweighted curves, their peaks and their crossings.
#pragma once

#include <optional>

#include "analysis/samples.hpp"

namespace leapfield {

/// The scalar observables, and `xi_over_L`, at one coupling.
struct ScanPoint {
  double coupling;
  Estimates observables;
  std::string refusal;  ///< why there are none
};

/// The maximum of the connected susceptibility.
struct Peak {
  Estimate coupling;
  Estimate height;
};

struct SizeScan {
  LatticeSize size;
  std::vector<ScanPoint> simulated;
  /// One curve for each stretch of couplings over which the runs overlap.
  std::vector<std::vector<ScanPoint>> curves;
  /// At the couplings asked for.
  std::vector<ScanPoint> requested;
  std::optional<Peak> peak;
};

/// Where an observable is the same on two lattices.
struct Crossing {
  std::string observable;  ///< u4 or xi_over_L
  LatticeSize smaller;
  LatticeSize larger;
  Estimate coupling;
  Estimate value;
};

struct Scan {
  std::string key;
  ActionSettings action;  ///< of the first run; all differ from it in `key` alone
  std::vector<SizeScan> sizes;
  std::vector<Crossing> crossings;  ///< between each size and the next
  std::vector<std::string> warnings;

  /// "Scan over kappa: phi4 (hopping) lambda=0.9".
  std::string title() const;
  /// The crossing of u4 on the two largest lattices, if there is one.
  const Crossing* critical_point() const;
};

struct ScanRequest {
  std::string key;  ///< left empty, the one that varies, or else kappa or mass2
  std::vector<double> couplings;
};

/// One scan for each set of samples that differ only in the key and in the scale of the lattice. A lone
/// sample makes one only on request. `results` are the samples' own. Throws InputError if the key cannot
/// be reweighted in, or if a coupling asked for is outside every overlap.
std::vector<Scan> analyse_scans(std::span<const Samples> samples, std::span<const EnsembleResult> results,
                                const ScanRequest& request);

}  // namespace leapfield
