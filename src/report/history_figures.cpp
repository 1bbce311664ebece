// The figures that come from a run's history.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "report/figures.hpp"

namespace leapfield {
namespace {

using Values = std::vector<double>;

/// About one for each pixel.
constexpr Index kMostPoints = 400;
constexpr int kCurvePoints = 120;

/// A long series is drawn as the mean of each bin, in a band from its least to its greatest value.
void add_series(Plot& plot, std::span<const double> series, double first_x, Index most_points, int colour,
                const char* label) {
  const Index points = std::min(std::ssize(series), most_points);
  Values x, mean, low, high;
  for (Index i = 0; i < points; ++i) {
    const Range bin = share(std::ssize(series), points, i);
    const std::span<const double> values = series.subspan(bin.begin, bin.size());
    x.push_back(first_x + (bin.begin + bin.end - 1) / 2.0);
    mean.push_back(mean_of(values));
    low.push_back(std::ranges::min(values));
    high.push_back(std::ranges::max(values));
  }
  if (points < std::ssize(series)) plot.add({x, low, high}, fmt::format("with filledcurves lt {}", colour));
  plot.add({x, mean}, fmt::format("with {} lt {} lw 1", points > 1 ? "lines" : "points", colour), label);
}

/// `read(phase)` gives the series. The warm-up ends at trajectory 0.
template <class Read>
Plot history_plot(const std::string& name, const std::string& caption, const char* label, const Read& read) {
  Plot plot(name, caption, "trajectory", label);
  const Values warmup = read(Phase::warmup);
  add_series(plot, warmup, 1.0 - warmup.size(), kMostPoints / 4, 2, "warm-up");
  add_series(plot, read(Phase::production), 1, kMostPoints, 1, "production");
  if (!warmup.empty()) plot.mark_x(0, "");
  plot.command("set autoscale xfix");
  return plot;
}

/// Nearly all finite values, with room on both sides.
std::pair<double, double> bulk_of(Values values) {
  std::erase_if(values, [](double value) { return !(std::abs(value) < 1e12); });
  if (values.empty()) return {-1, 1};
  const auto quantile = [&](double part) {
    const auto place = values.begin() + static_cast<Index>(part * (values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
  };
  const double low = quantile(0.005);
  const double high = quantile(0.995);
  const double margin = high > low ? 0.4 * (high - low) : 1;
  return {low - margin, high + margin};
}

Plot energy_histogram(const std::string& prefix, const Values& changes, double low, double high,
                      const StepAdvice& advice) {
  Plot plot(
      prefix + "dH_histogram",
      "ΔH against the Gaussian whose mean is half its variance. Steps of different sizes add heavier tails.",
      "ΔH", "density");
  const auto cells = static_cast<int>(std::clamp(std::sqrt(changes.size()), 8.0, 60.0));
  const double width = (high - low) / cells;
  Values centres, density(cells), x, gaussian;
  for (int i = 0; i < cells; ++i) centres.push_back(low + (i + 0.5) * width);
  for (const double change : changes) {
    if (change >= low && change < high)
      density[std::min(static_cast<int>((change - low) / width), cells - 1)] += 1 / (width * changes.size());
  }
  const auto expected = [](double change, double variance) {
    return std::exp(-std::pow(change - variance / 2, 2) / (2 * variance)) /
           std::sqrt(2 * std::numbers::pi * variance);
  };
  Values mixture(kCurvePoints + 1);
  for (int i = 0; i <= kCurvePoints; ++i) {
    x.push_back(std::lerp(low, high, static_cast<double>(i) / kCurvePoints));
    gaussian.push_back(expected(x[i], advice.energy_change_variance.value));
    for (const StepGroup& group : advice.by_step)
      mixture[i] += expected(x[i], group.width * group.width) / advice.by_step.size();
  }
  plot.add({centres, density}, "with boxes lt 1 fill solid 0.4", "measured");
  plot.add({x, gaussian}, "with lines lt 2", "Gaussian");
  if (advice.by_step.size() > 1) plot.add({x, mixture}, "with lines lt 3", "one for each step");
  plot.command("set autoscale xfix\nset yrange [0:*]");
  return plot;
}

Plot acceptance_plot(const std::string& prefix, const StepAdvice& advice) {
  Plot plot(prefix + "acceptance",
            "Acceptance against the step really taken, which the jitter varies, and the leading-order law "
            "fitted to it.",
            "step ε", "acceptance");
  const double end = 1.3 * std::fmax(advice.largest_step, advice.recommended_step_size);
  Values x, law, steps, measured, errors;
  for (int i = 1; i <= kCurvePoints; ++i) {
    x.push_back(end * i / kCurvePoints);
    law.push_back(acceptance_for(advice.law(x.back())));
  }
  for (const auto& [step, acceptance, width] : advice.by_step) {
    steps.push_back(step);
    measured.push_back(acceptance.value);
    errors.push_back(acceptance.error);
  }
  plot.add({x, law}, "with lines lt 2", fmt::format("erfc law with ⟨ΔH⟩ ∝ ε^{{{}}}", advice.law.power));
  plot.add({steps, measured, errors}, "with yerrorbars lt 1", "measured");
  if (std::isfinite(advice.recommended_step_size))
    plot.mark_x(advice.recommended_step_size, "recommended step size");
  if (advice.stability_limit < end) plot.mark_x(advice.stability_limit, "stability limit");
  plot.command(fmt::format("set xrange [0:{}]\nset yrange [0:1.02]", end));
  return plot;
}

}  // namespace

Plots step_figures(const std::string& prefix, const History& history, const StepAdvice& advice) {
  const Values changes = history.column("dH");
  const std::pair<double, double> bulk = bulk_of(changes);
  const double low = bulk.first;
  const double high = bulk.second;
  const auto clipped = [&](Phase phase) {
    Values values = history.column("dH", phase);
    for (double& value : values) value = value < high ? std::max(value, low) : high;
    return values;
  };
  return {
      history_plot(prefix + "dH", "ΔH of each proposal. Values far outside the bulk are drawn at the edge.",
                   "ΔH", clipped),
      energy_histogram(prefix, changes, low, high, advice), acceptance_plot(prefix, advice)};
}

Plots history_figures(const std::string& prefix, const History& history) {
  const int components = history.provenance().input.action.components;
  const auto column = [&](const char* name) {
    return [&history, name](Phase phase) { return history.column(name, phase); };
  };
  const auto magnetization = [&](Phase phase) {
    SummarySeries series;
    const Values all = history.column("magnetization", phase);
    for (std::size_t i = 0; i < all.size(); i += components)
      series.add_magnetization(std::span(all).subspan(i, components));
    for (double& value : series.m2) value = std::sqrt(value);
    return series.m2;
  };
  return {history_plot(prefix + "action", "The action for each site.", "S/V", column("action")),
          history_plot(prefix + "phi2", "The mean of φ² over the lattice.", "φ²", column("phi2")),
          history_plot(prefix + "abs_m", "The size of the magnetization.", "|m|", magnetization)};
}

Plot autocorrelation_figure(const std::string& prefix, const EnsembleResult& result, Index stride) {
  Plot plot(prefix + "autocorrelation",
            "Autocorrelation functions. A dot marks the end of the window that τ_int sums over.",
            "lag in trajectories", "ρ");
  int colour = 0;
  for (const char* name : {"action", "phi2", "susceptibility", "u4"}) {
    const Estimate& estimate = named(result.observables, name);
    Values lags, rho;
    for (Index lag = 0; lag < std::ssize(estimate.rho);
         lag += divide_up(std::ssize(estimate.rho), kMostPoints)) {
      lags.push_back(lag * stride);
      rho.push_back(estimate.rho[lag]);
    }
    plot.add({lags, rho}, fmt::format("with lines lt {}", ++colour), name);
    if (estimate.window < estimate.rho.size()) {
      plot.add({{static_cast<double>(estimate.window * stride)}, {estimate.rho[estimate.window]}},
               fmt::format("with points lt {} pt 7 ps 0.7", colour));
    }
  }
  plot.command("set xzeroaxis lt -1 lw 0.5");
  return plot;
}

}  // namespace leapfield
