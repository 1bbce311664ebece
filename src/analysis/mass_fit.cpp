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

using Values = std::vector<double>;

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

std::vector<Index> thinned(Range times, double independent_samples) {
  const double most = std::clamp(independent_samples / kSamplesPerPoint, 3.0, kMostPoints);
  const Index count = std::min(times.size(), static_cast<Index>(most));
  std::vector<Index> kept(count);
  for (Index i = 0; i < count; ++i) kept[i] = times.begin + i * (times.size() - 1) / (count - 1);
  return kept;
}

/// A range of a correlator, as combinations that are uncorrelated and have unit errors.
class FitData {
 public:
  FitData(std::span<const Quantity> correlator, const OneState& model, Range range) : model_(model) {
    const double samples = estimate(datum(correlator, model, range.begin)).effective_samples;
    if (range.size() < 2 || !std::isfinite(samples)) return;
    times_ = thinned(range, samples);
    std::vector<Quantity> data;
    data.reserve(times_.size());
    for (const Index time : times_) data.push_back(datum(correlator, model, time));
    combinations_ = decorrelate(data);
    for (const Combination& combination : combinations_) measured_.push_back(combination.value.value());
  }

  Index size() const { return std::ssize(measured_); }
  const Values& measured() const { return measured_; }
  const Quantity& quantity(Index i) const { return combinations_[i].value; }

  /// What a state would add to the combinations, if its forward part were 1 at `origin`.
  Values predict(double energy, Index origin) const {
    Values shapes;
    Values predicted;
    shapes.reserve(times_.size());
    predicted.reserve(combinations_.size());
    for (const Index time : times_) shapes.push_back(model_.shape(energy, time, origin));
    for (const Combination& combination : combinations_)
      predicted.push_back(dot(combination.weights, shapes));
    return predicted;
  }

 private:
  OneState model_;
  std::vector<Index> times_;
  std::vector<Combination> combinations_;
  Values measured_;
};

/// The multiple of `direction` that is nearest to `values`.
double projection(const Values& values, const Values& direction) {
  return dot(values, direction) / dot(direction, direction);
}

Values without(Values values, double factor, const Values& direction) {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= factor * direction[i];
  return values;
}

/// χ² with the best amplitude of a state, which enters linearly and cannot be negative.
double chi2_with(const Values& measured, const Values& state) {
  const Values left = without(measured, std::max(0.0, projection(measured, state)), state);
  return dot(left, left);
}

/// The x in [low, high] that minimises f, from a scan of `points` in log x that closes in on its best.
template <class Function>
double minimise(const Function& f, double low, double high, int points, double tolerance) {
  for (; high > low * (1 + tolerance); points = 8) {
    const double step = std::pow(high / low, 1.0 / points);
    Values values;
    for (int i = 0; i <= points; ++i) values.push_back(f(low * std::pow(step, i)));
    const double best = low * std::pow(step, std::ranges::min_element(values) - values.begin());
    low = std::max(low, best / step);
    high = std::min(high, best * step);
  }
  return std::sqrt(low * high);
}

/// How far the energy of one state falls when a second is allowed at twice the energy of the first. That is
/// the threshold of two particles, and stands for all above it: a fit can hide a higher state less well.
double excited_shift(std::span<const Quantity> correlator, const OneState& model, Range range,
                     double one_state) {
  const FitData data(correlator, model, range);
  if (data.size() < 3 || !std::isfinite(one_state)) return kUnknown;
  const auto chi2 = [&](double energy) {
    const Values ground = data.predict(energy, range.begin);
    const Values excited = data.predict(2 * energy, range.begin);
    const Values distinct = without(excited, projection(excited, ground), ground);
    const double amplitude = std::max(0.0, projection(data.measured(), distinct));
    const Values rest = without(data.measured(), amplitude, excited);
    // A second state that outweighs the first has merely taken its place.
    return amplitude > projection(rest, ground) ? std::numeric_limits<double>::infinity()
                                                : chi2_with(rest, ground);
  };
  const double two_states = minimise(chi2, one_state / 2, one_state, 16, 1e-6);
  return chi2(two_states) < chi2(one_state) ? one_state - two_states : 0;
}

MassFit fit_range(std::span<const Quantity> correlator, const OneState& model, Range range) {
  MassFit fit{.times = range};
  const FitData data(correlator, model, range);
  if (data.size() < 2) return fit;
  const auto predict = [&](double energy) { return data.predict(energy, range.begin); };
  const auto chi2 = [&](double energy) { return chi2_with(data.measured(), predict(energy)); };
  const double energy = minimise(chi2, lightest(model), kHeaviest, 200, 1e-9);
  if (!(chi2(energy) < (1 - 1e-6) * std::min(chi2(lightest(model)), chi2(kHeaviest)))) return fit;

  // E follows the data along that part of ∂C/∂E which a change of amplitude cannot make.
  const Values predicted = predict(energy);
  const double amplitude = projection(data.measured(), predicted);
  const double step = 1e-4 * energy;
  Values slope = without(predict(energy + step), 1, predict(energy - step));
  for (double& value : slope) value *= amplitude / (2 * step);
  slope = without(slope, projection(slope, predicted), predicted);
  Quantity mass;
  for (Index i = 0; i < data.size(); ++i) mass.add(data.quantity(i), slope[i] / dot(slope, slope));

  fit.mass = estimate(mass.mapped(energy, 1));
  fit.chi2 = chi2(energy);
  fit.degrees_of_freedom = data.size() - 2;
  if (fit.degrees_of_freedom > 0) fit.q = chi2_tail(fit.chi2, fit.degrees_of_freedom);
  const double constant = model.has_constant ? correlator.back().value() : 0;
  for (Index time = range.begin; time < range.end; ++time) {
    fit.curve.push_back(constant + amplitude * model.shape(energy, time, range.begin));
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
  if (times) {
    MassFit fit = fit_range(correlator, model, {times->begin, std::min(times->end, model.last_time() + 1)});
    fit.excited_shift = excited_shift(correlator, model, fit.times, fit.mass.value);
    return fit;
  }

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
  // The excited states are best measured where they last showed.
  fit.excited_shift =
      excited_shift(correlator, model, {std::max<Index>(0, first - step), end}, fit.mass.value);
  if (std::isfinite(fit.excited_shift)) fit.mass.error = std::hypot(fit.mass.error, fit.excited_shift);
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
