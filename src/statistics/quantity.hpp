// Functions of means, which carry their linearised fluctuations with them.
#pragma once

#include <memory>
#include <vector>

#include "statistics/estimate.hpp"

namespace leapfield {

/// Rows that were sampled together. Means over one ensemble are correlated; different ones are independent.
struct Ensemble {
  std::vector<std::size_t> replicas;  ///< lengths of the chains, whose rows follow each other
  double spacing = 1;                 ///< trajectories from one row to the next
};

/// A value, and its derivatives with respect to the means that it was computed from. Cheap to copy. Write a
/// formula as for doubles, then call `estimate`:
///
///     const Quantity u4 = Quantity::mean(ensemble, m4) / square(Quantity::mean(ensemble, m2));
class Quantity {
 public:
  /// A number without error.
  Quantity(double exact = 0) : value_(exact) {}
  /// The mean of one sample for each row of the ensemble.
  static Quantity mean(std::shared_ptr<const Ensemble> ensemble, std::vector<double> samples);

  double value() const { return value_; }
  /// f of this quantity, given f and f′ at its value.
  Quantity mapped(double value, double derivative) const;
  /// Adds `factor` times another quantity.
  void add(const Quantity& other, double factor);

  /// The ensembles that it depends on.
  std::vector<const Ensemble*> ensembles() const;
  /// What each row of one ensemble adds to it, to first order. Their mean is zero.
  std::vector<double> fluctuations(const Ensemble& ensemble) const;

 private:
  struct Series {
    std::shared_ptr<const Ensemble> ensemble;
    std::vector<double> samples;
    double mean;
    std::size_t serial;  // orders the terms, and so their rounding, the same way every time
  };
  struct Term {
    std::shared_ptr<const Series> series;
    double derivative;
  };

  double value_;
  std::vector<Term> terms_;
};

Quantity operator+(Quantity left, const Quantity& right);
Quantity operator-(Quantity left, const Quantity& right);
Quantity operator*(const Quantity& left, const Quantity& right);
Quantity operator/(const Quantity& left, const Quantity& right);
Quantity square(const Quantity& base);
Quantity square_root(const Quantity& radicand);
Quantity power(const Quantity& base, double exponent);

/// Errors from different ensembles add in quadrature, and the rest is that of the one that adds the most.
/// τ_int is in trajectories.
Estimate estimate(const Quantity& quantity);

}  // namespace leapfield
