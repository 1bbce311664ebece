// Functions of means, which carry their linearised fluctuations with them.
#include "statistics/quantity.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

namespace leapfield {
namespace {

/// An ensemble that adds less of the variance, such as a distant one in reweighting, does not flag the
/// result.
constexpr double kNegligibleShare = 0.05;

}  // namespace

Quantity Quantity::mean(std::shared_ptr<const Ensemble> ensemble, std::vector<double> samples) {
  static std::atomic<std::size_t> made = 0;
  Quantity result(mean_of(samples));
  result.terms_.push_back(
      {std::make_shared<Series>(Series{std::move(ensemble), std::move(samples), result.value_, made++}), 1});
  return result;
}

Quantity Quantity::mapped(double value, double derivative) const {
  Quantity result = *this;
  result.value_ = value;
  for (Term& term : result.terms_) term.derivative *= derivative;
  return result;
}

void Quantity::add(const Quantity& other, double factor) {
  value_ += factor * other.value_;
  for (const Term& term : other.terms_) {
    const auto place = std::ranges::lower_bound(terms_, term.series->serial, {},
                                                [](const Term& held) { return held.series->serial; });
    if (place != terms_.end() && place->series == term.series) {
      place->derivative += factor * term.derivative;
    } else {
      terms_.insert(place, {term.series, factor * term.derivative});
    }
  }
}

std::vector<const Ensemble*> Quantity::ensembles() const {
  std::vector<const Ensemble*> found;
  for (const Term& term : terms_) {
    const Ensemble* ensemble = term.series->ensemble.get();
    if (std::ranges::find(found, ensemble) == found.end()) found.push_back(ensemble);
  }
  return found;
}

std::vector<double> Quantity::fluctuations(const Ensemble& ensemble) const {
  std::vector<double> rows(std::reduce(ensemble.replicas.begin(), ensemble.replicas.end()));
  for (const auto& [series, derivative] : terms_) {
    if (series->ensemble.get() != &ensemble) continue;
    const double mean = series->mean;
    const double factor = derivative;
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row] += factor * (series->samples[row] - mean);
  }
  return rows;
}

Quantity operator+(Quantity left, const Quantity& right) {
  left.add(right, 1);
  return left;
}

Quantity operator-(Quantity left, const Quantity& right) {
  left.add(right, -1);
  return left;
}

Quantity operator*(const Quantity& left, const Quantity& right) {
  return left.mapped(left.value() * right.value(), right.value()) + right.mapped(0, left.value());
}

Quantity operator/(const Quantity& left, const Quantity& right) {
  const double ratio = left.value() / right.value();
  return left.mapped(ratio, 1 / right.value()) + right.mapped(0, -ratio / right.value());
}

Quantity square(const Quantity& base) { return base.mapped(base.value() * base.value(), 2 * base.value()); }

Quantity square_root(const Quantity& radicand) {
  const double root = std::sqrt(radicand.value());
  return radicand.mapped(root, 0.5 / root);
}

Quantity power(const Quantity& base, double exponent) {
  return base.mapped(std::pow(base.value(), exponent), exponent * std::pow(base.value(), exponent - 1));
}

Estimate estimate(const Quantity& quantity) {
  if (!std::isfinite(quantity.value())) return {};
  std::vector<Estimate> parts;
  std::vector<double> variances;
  for (const Ensemble* ensemble : quantity.ensembles()) {
    const std::vector<double> rows = quantity.fluctuations(*ensemble);
    Estimate& part = parts.emplace_back(estimate_mean(rows, ensemble->replicas));
    part.tau_int *= ensemble->spacing;
    part.tau_int_error *= ensemble->spacing;
    // An unknown error is weighed against the others as if all its rows moved together.
    variances.push_back(std::isfinite(part.error)
                            ? part.error * part.error
                            : std::inner_product(rows.begin(), rows.end(), rows.begin(), 0.0) / rows.size());
  }
  if (parts.empty()) return {.value = quantity.value(), .error = 0};

  const double variance = std::reduce(variances.begin(), variances.end());
  Estimate result = parts[std::ranges::max_element(variances) - variances.begin()];
  result.value = quantity.value();
  result.error = std::sqrt(variance);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (variances[i] < kNegligibleShare * variance) continue;
    result.flag = std::max(result.flag, parts[i].flag);
    if (!std::isfinite(parts[i].error)) result.error = kUnknown;
  }
  return result;
}

}  // namespace leapfield
