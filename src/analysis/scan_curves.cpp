// The observables of one lattice as functions of a coupling, and the points where they peak or cross.
#include "analysis/scan_curves.hpp"

#include <cmath>
#include <functional>

namespace leapfield {
namespace {

constexpr std::size_t kPointsPerSize = 40;
constexpr std::size_t kPointsPerRun = 4;
constexpr std::size_t kFewestPoints = 12;
/// Standard errors by which two curves must differ on each side of a crossing. With two, the noise at
/// the edge of a run's reach gave crossings deep in the symmetric phase.
constexpr double kClearDifference = 3;

using Function = std::function<Quantity(double)>;

Quantity derivative(const Function& f, double at, double step) {
  return (f(at + step) - f(at - step)) / (2 * step);
}

/// The zero of f between two points, by the Illinois method. Unknown unless f changes sign.
Quantity find_zero(const Function& f, double a, double b) {
  const double width = b - a;
  double at_a = f(a).value();
  double at_b = f(b).value();
  if (!(at_a * at_b < 0)) return kUnknown;
  const double low = a;
  for (double moved = width; std::abs(moved) > 1e-5 * width;) {
    moved = -at_b * (b - a) / (at_b - at_a);
    const double there = f(b + moved).value();
    at_a = there * at_b < 0 ? at_b : at_a / 2;
    a = there * at_b < 0 ? b : a;
    b += moved;
    at_b = there;
  }
  const double step = 1e-3 * width;
  const double inside = std::clamp(b, low + step, low + width - step);
  return f(b).mapped(b, -1 / derivative(f, inside, step).value());
}

/// f at a coupling that has an error itself.
Quantity value_at(const Function& f, const Quantity& coupling, double step) {
  return f(coupling.value()) + coupling.mapped(0, derivative(f, coupling.value(), step).value());
}

/// Interpolates linearly between the points. Unknown outside the overlap.
Estimate read_off(const ScanCurves& curves, double coupling, const std::string& observable) {
  for (const std::vector<ScanPoint>& curve : curves.curves()) {
    if (coupling < curve.front().coupling || coupling > curve.back().coupling) continue;
    const auto after =
        std::ranges::lower_bound(curve.begin() + 1, curve.end(), coupling, {}, &ScanPoint::coupling);
    const double part = (coupling - after[-1].coupling) / (after->coupling - after[-1].coupling);
    const Estimate& left = named(after[-1].observables, observable);
    const Estimate& right = named(after->observables, observable);
    return {std::lerp(left.value, right.value, part), std::lerp(left.error, right.error, part)};
  }
  return {};
}

/// The difference between two lattices at one coupling, in standard errors.
struct Gap {
  double coupling;
  double significance;
};

/// At the points of both curves, in order.
std::vector<Gap> gaps_between(const ScanCurves& smaller, const ScanCurves& larger,
                              const std::string& observable) {
  std::vector<Gap> gaps;
  for (const ScanCurves* lattice : {&smaller, &larger}) {
    for (const std::vector<ScanPoint>& curve : lattice->curves()) {
      for (const ScanPoint& point : curve) {
        const Estimate small = read_off(smaller, point.coupling, observable);
        const Estimate large = read_off(larger, point.coupling, observable);
        const double significance = (large.value - small.value) / std::hypot(large.error, small.error);
        if (std::isfinite(significance)) gaps.push_back({point.coupling, significance});
      }
    }
  }
  std::ranges::sort(gaps, {}, &Gap::coupling);
  return gaps;
}

}  // namespace

ScanCurves::ScanCurves(std::span<const Samples* const> runs, const std::string& key)
    : size_(runs.front()->physics.size),
      has_source_(key == "source" || runs.front()->physics.action.source != 0) {
  std::vector<Anchor> anchors;
  for (const Samples* run : runs) anchors.emplace_back(*run, key);
  stretches_ = join_overlapping(std::move(anchors));
  for (const Reweighting& stretch : stretches_) {
    const std::size_t steps = std::max(
        {kFewestPoints, kPointsPerRun * stretch.runs(), kPointsPerSize * stretch.runs() / runs.size()});
    std::vector<ScanPoint>& curve = curves_.emplace_back();
    for (std::size_t i = 0; i <= steps; ++i) {
      const double coupling = std::lerp(stretch.lowest(), stretch.highest(), static_cast<double>(i) / steps);
      curve.push_back({coupling, estimate_all(observables_at(coupling))});
    }
  }
}

std::vector<Named<Quantity>> ScanCurves::observables_at(double coupling) const {
  for (const Reweighting& stretch : stretches_) {
    if (!(coupling >= stretch.lowest() && coupling <= stretch.highest())) continue;
    std::vector<Named<Quantity>> observables =
        scalar_observables(stretch.means_at(coupling), size_, has_source_);
    observables.push_back({kLengthRatio, named(observables, "xi") / static_cast<double>(size_[0])});
    return observables;
  }
  return {};
}

Quantity ScanCurves::at(double coupling, std::string_view observable) const {
  const std::vector<Named<Quantity>> observables = observables_at(coupling);
  return observables.empty() ? Quantity(kUnknown) : named(observables, observable);
}

std::optional<Peak> find_peak(const ScanCurves& curves) {
  const Function susceptibility = [&](double coupling) {
    return curves.at(coupling, "susceptibility_connected");
  };
  const auto height = [](const ScanPoint& point) {
    return named(point.observables, "susceptibility_connected").value;
  };
  const auto top_of = [&](const std::vector<ScanPoint>& curve) {
    return height(std::ranges::max(curve, {}, height));
  };
  if (curves.curves().empty()) return std::nullopt;
  const std::vector<ScanPoint>& curve = *std::ranges::max_element(curves.curves(), {}, top_of);
  const auto top = std::ranges::max_element(curve, {}, height);
  if (top == curve.begin() || top + 1 == curve.end()) return std::nullopt;

  const Quantity highest = susceptibility(top->coupling);
  for (const ScanPoint* end : {&curve.front(), &curve.back()}) {
    const Estimate fall = estimate(highest - susceptibility(end->coupling));
    if (!(fall.value > fall.error)) return std::nullopt;
  }
  const double step = 1e-2 * (top[1].coupling - top->coupling);
  const Quantity place =
      find_zero([&](double coupling) { return derivative(susceptibility, coupling, step); },
                top[-1].coupling + 2 * step, top[1].coupling - 2 * step);
  if (!std::isfinite(place.value())) return std::nullopt;
  return Peak{estimate(place), estimate(susceptibility(place.value()))};
}

std::optional<Crossing> find_crossing(const ScanCurves& smaller, const ScanCurves& larger,
                                      const std::string& observable) {
  std::vector<Gap> gaps = gaps_between(smaller, larger, observable);
  std::erase_if(gaps, [](const Gap& gap) { return std::abs(gap.significance) < kClearDifference; });

  // Deep in either phase the curves merge, and may cross by chance: take the change of sign with the most
  // significant differences on both sides.
  std::vector<double> peaks;
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    if (i == 0 || gaps[i - 1].significance * gaps[i].significance < 0) {
      starts.push_back(i);
      peaks.push_back(0);
    }
    peaks.back() = std::max(peaks.back(), std::abs(gaps[i].significance));
  }
  if (starts.size() < 2) return std::nullopt;
  std::size_t best = 1;
  for (std::size_t i = 2; i < starts.size(); ++i) {
    if (peaks[i - 1] * peaks[i] > peaks[best - 1] * peaks[best]) best = i;
  }

  const double low = gaps[starts[best] - 1].coupling;
  const double high = gaps[starts[best]].coupling;
  const Function on_larger = [&](double coupling) { return larger.at(coupling, observable); };
  const Quantity place = find_zero(
      [&](double coupling) { return on_larger(coupling) - smaller.at(coupling, observable); }, low, high);
  if (!std::isfinite(place.value())) return std::nullopt;
  return Crossing{observable, smaller.size(), larger.size(), estimate(place),
                  estimate(value_at(on_larger, place, 1e-4 * (high - low)))};
}

}  // namespace leapfield
