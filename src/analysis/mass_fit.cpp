// Masses from a time-slice correlator: the cosh effective mass, and a correlated fit of one state.
#include "analysis/mass_fit.hpp"

#include <cmath>
#include <numeric>

#include "analysis/linear_algebra.hpp"

namespace leapfield {
namespace {

/// Standard errors above zero at which a point still counts as signal.
constexpr double kSignal = 3;
constexpr double kAcceptableQ = 0.05;
/// A covariance estimated from few samples makes errors too small, by about points/samples.
constexpr double kSamplesPerPoint = 15;
constexpr double kMostPoints = 16;
constexpr double kHeaviest = 20;

double lightest(const OneState& model) { return 1e-3 / model.extent; }

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Quantity datum(std::span<const Quantity> correlator, const OneState& model, Index time) {
  return model.has_constant ? correlator[time] - correlator.back() : correlator[time];
}

/// The first time without signal, or the last that there is.
Index end_of_signal(std::span<const Quantity> correlator, const OneState& model) {
  Index time = 0;
  for (; time < model.last_time(); ++time) {
    const Estimate point = estimate(datum(correlator, model, time));
    if (!(point.value > 0) || point.value < kSignal * point.error) break;
  }
  return time;
}

/// A combination of the data that is uncorrelated with the others, and has unit error.
struct Combination {
  std::vector<double> weights;
  Quantity value;
};

/// The directions come from the covariance between equal rows. Each then gets its error from the Γ method,
/// since the sum of the points decorrelates far more slowly than their differences.
std::vector<Combination> decorrelate(const std::vector<Quantity>& data) {
  const Ensemble& ensemble = *data.front().ensembles().front();
  Matrix rows;
  for (const Quantity& point : data) rows.push_back(point.fluctuations(ensemble));
  Matrix covariance(data.size());
  for (std::size_t i = 0; i < data.size(); ++i) {
    for (const std::vector<double>& other : rows) covariance[i].push_back(dot(rows[i], other));
  }

  std::vector<Combination> combinations;
  for (auto& [variance, weights] : positive_eigenpairs(covariance)) {
    Quantity value;
    for (std::size_t i = 0; i < data.size(); ++i) value.add(data[i], weights[i]);
    double error = estimate(value).error;
    if (!std::isfinite(error)) error = std::sqrt(variance / rows.front().size());
    for (double& weight : weights) weight /= error;
    combinations.push_back({std::move(weights), value / error});
  }
  return combinations;
}

/// The x in (low, high) that minimises f, from a scan in log x that closes in on its best point.
template <class Function>
std::optional<double> minimise(const Function& f, double low, double high) {
  for (int points = 200; high > low * (1 + 1e-9); points = 8) {
    const double step = std::pow(high / low, 1.0 / points);
    std::vector<double> values;
    for (int i = 0; i <= points; ++i) values.push_back(f(low * std::pow(step, i)));
    const auto best = std::ranges::min_element(values) - values.begin();
    if (points > 8 && !(values[best] < std::min(values.front(), values.back()))) return std::nullopt;
    high = low * std::pow(step, best + 1);
    low = high / (step * step);
  }
  return std::sqrt(low * high);
}

std::vector<Index> thinned(Range times, double independent_samples) {
  const double most = std::clamp(independent_samples / kSamplesPerPoint, 3.0, kMostPoints);
  const Index count = std::min(times.size(), static_cast<Index>(most));
  std::vector<Index> kept(count);
  for (Index i = 0; i < count; ++i) kept[i] = times.begin + i * (times.size() - 1) / (count - 1);
  return kept;
}

MassFit fit_range(std::span<const Quantity> correlator, const OneState& model, Range range) {
  MassFit fit{.times = range};
  const double samples = estimate(datum(correlator, model, range.begin)).effective_samples;
  if (range.size() < 2 || !std::isfinite(samples)) return fit;
  const std::vector<Index> times = thinned(range, samples);
  std::vector<Quantity> data;
  data.reserve(times.size());
  for (const Index time : times) data.push_back(datum(correlator, model, time));
  const std::vector<Combination> combinations = decorrelate(data);
  if (combinations.size() < 2) return fit;

  std::vector<double> measured;
  measured.reserve(combinations.size());
  for (const Combination& combination : combinations) measured.push_back(combination.value.value());
  const auto predict = [&](double energy) {
    std::vector<double> shapes;
    std::vector<double> predicted;
    shapes.reserve(times.size());
    predicted.reserve(combinations.size());
    for (const Index time : times) shapes.push_back(model.shape(energy, time, range.begin));
    for (const Combination& combination : combinations) predicted.push_back(dot(combination.weights, shapes));
    return predicted;
  };
  // The amplitude enters linearly, so it is solved for at each energy.
  const auto chi2 = [&](double energy) {
    const std::vector<double> predicted = predict(energy);
    const double amplitude = std::max(0.0, dot(predicted, measured) / dot(predicted, predicted));
    double sum = 0;
    for (std::size_t i = 0; i < measured.size(); ++i)
      sum += std::pow(measured[i] - amplitude * predicted[i], 2);
    return sum;
  };
  const std::optional<double> energy = minimise(chi2, lightest(model), kHeaviest);
  if (!energy) return fit;

  // E follows the data along that part of ∂C/∂E which a change of amplitude cannot make.
  const std::vector<double> predicted = predict(*energy);
  const double amplitude = dot(predicted, measured) / dot(predicted, predicted);
  const double step = 1e-4 * *energy;
  std::vector<double> slope = predict(*energy + step);
  const std::vector<double> below = predict(*energy - step);
  for (std::size_t i = 0; i < slope.size(); ++i) slope[i] = amplitude * (slope[i] - below[i]) / (2 * step);
  const double parallel = dot(slope, predicted) / dot(predicted, predicted);
  for (std::size_t i = 0; i < slope.size(); ++i) slope[i] -= parallel * predicted[i];
  Quantity mass;
  for (std::size_t i = 0; i < slope.size(); ++i)
    mass.add(combinations[i].value, slope[i] / dot(slope, slope));

  fit.mass = estimate(mass.mapped(*energy, 1));
  fit.chi2 = chi2(*energy);
  fit.degrees_of_freedom = std::ssize(combinations) - 2;
  if (fit.degrees_of_freedom > 0) fit.q = chi2_tail(fit.chi2, fit.degrees_of_freedom);
  const double constant = model.has_constant ? correlator.back().value() : 0;
  for (Index time = range.begin; time < range.end; ++time) {
    fit.curve.push_back(constant + amplitude * model.shape(*energy, time, range.begin));
  }
  return fit;
}

}  // namespace

double OneState::shape(double energy, Index time, Index origin) const {
  const auto both_ways = [&](Index t) {
    return std::exp(-energy * (t - origin)) + std::exp(-energy * (extent - t - origin));
  };
  return both_ways(time) - (has_constant ? both_ways(extent / 2) : 0);
}

MassFit fit_mass(std::span<const Quantity> correlator, const OneState& model, std::optional<Range> times) {
  if (times) return fit_range(correlator, model, {times->begin, std::min(times->end, model.last_time() + 1)});

  const Index end = end_of_signal(correlator, model) + 1;
  const Index step = std::max<Index>(1, end / 10);
  MassFit fit = fit_range(correlator, model, {0, end});
  const auto start_at = [&](Index begin) {
    MassFit later = fit_range(correlator, model, {begin, end});
    if (std::isfinite(later.mass.value)) fit = std::move(later);
  };
  for (Index begin = step; !(fit.q >= kAcceptableQ) && begin + 3 <= end; begin += step) start_at(begin);
  // A fit that is just acceptable may still hold several standard errors of excited states. The time that
  // they took to fade so far says how much longer to wait.
  const Index first = fit.times.begin;
  const Index safe =
      std::min({2 * first + step + (first > 0 ? step : 0), std::max(first + 1, end / 2), end - 3});
  if (fit.q >= kAcceptableQ && safe > first) start_at(safe);
  if (fit.q < MassFit::kPoorQ) fit.mass.error *= std::sqrt(fit.chi2 / fit.degrees_of_freedom);
  return fit;
}

std::vector<Estimate> effective_masses(std::span<const Quantity> correlator, const OneState& model) {
  const Index end = std::min(model.last_time(), 2 * end_of_signal(correlator, model) + 32);
  std::vector<Estimate> masses;
  for (Index time = 0; time < end; ++time) {
    const Quantity next = datum(correlator, model, time + 1);
    const Quantity ratio = next / datum(correlator, model, time);
    const auto ratio_at = [&](double energy) {
      return model.shape(energy, time + 1, time) / model.shape(energy, time, time);
    };
    double low = lightest(model);
    double high = kHeaviest;
    if (!(next.value() > 0 && ratio.value() < ratio_at(low) && ratio.value() > ratio_at(high))) {
      masses.emplace_back();
      continue;
    }
    while (high > low * (1 + 1e-14)) {
      const double middle = std::sqrt(low * high);
      (ratio_at(middle) > ratio.value() ? low : high) = middle;
    }
    const double step = 1e-4 * low;
    masses.push_back(estimate(ratio.mapped(low, 2 * step / (ratio_at(low + step) - ratio_at(low - step)))));
  }
  return masses;
}

}  // namespace leapfield
