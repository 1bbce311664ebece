// The observables of one lattice as functions of a coupling, and the points where they peak or cross.
#pragma once

#include "analysis/reweighting.hpp"
#include "analysis/scan.hpp"

namespace leapfield {

inline constexpr const char* kLengthRatio = "xi_over_L";

/// The samples must outlive it.
class ScanCurves {
 public:
  ScanCurves(std::span<const Samples* const> runs, const std::string& key);

  const LatticeSize& size() const { return size_; }
  /// Evenly spaced points over each stretch in which the runs overlap.
  const std::vector<std::vector<ScanPoint>>& curves() const { return curves_; }
  /// Empty outside the overlap.
  std::vector<Named<Quantity>> observables_at(double coupling) const;
  /// Unknown outside the overlap.
  Quantity at(double coupling, std::string_view observable) const;

 private:
  LatticeSize size_;
  bool has_source_;
  std::vector<Reweighting> stretches_;
  std::vector<std::vector<ScanPoint>> curves_;
};

/// Empty unless the curve falls, by more than its error, on both sides of its highest point.
std::optional<Peak> find_peak(const ScanCurves& curves);

/// Empty unless the difference between the lattices is significant on both sides.
std::optional<Crossing> find_crossing(const ScanCurves& smaller, const ScanCurves& larger,
                                      const std::string& observable);

}  // namespace leapfield
