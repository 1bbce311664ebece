// The figures of a scan.
#include <fmt/format.h>

#include "analysis/scan_curves.hpp"
#include "report/figures.hpp"
#include "statistics/format.hpp"

namespace leapfield {
namespace {

using Values = std::vector<double>;

/// Columns of the coupling, the value, and the value less and plus its error.
std::vector<Values> columns_of(std::span<const ScanPoint> points, std::string_view observable) {
  std::vector<Values> columns(4);
  for (const ScanPoint& point : points) {
    const Estimate& estimate = named(point.observables, observable);
    const double error = estimate.error >= 0 ? estimate.error : 0;
    const std::array row{point.coupling, estimate.value, estimate.value - error, estimate.value + error};
    for (std::size_t i = 0; i < row.size(); ++i) columns[i].push_back(row[i]);
  }
  return columns;
}

Plot scan_figure(const std::string& prefix, const Scan& scan, const std::string& observable,
                 const char* label) {
  Plot plot(prefix + observable,
            fmt::format("{}: the runs, and the reweighted curves with their errors.", observable), scan.key,
            label);
  int colour = 0;
  for (const SizeScan& size : scan.sizes) {
    ++colour;
    for (const std::vector<ScanPoint>& curve : size.curves) {
      const std::vector<Values> columns = columns_of(curve, observable);
      plot.add(columns, fmt::format("using 1:3:4 with filledcurves lt {}", colour));
      plot.add({columns[0], columns[1]}, fmt::format("with lines lt {} lw 1", colour));
    }
    plot.add(columns_of(size.simulated, observable), fmt::format("with yerrorbars lt {}", colour),
             size_name(size.size));
    if (size.peak && observable == "susceptibility_connected") {
      const auto& [place, height] = *size.peak;
      plot.add({{place.value}, {height.value}, {place.error}, {height.error}},
               "with xyerrorbars lc 'black' pt 6 ps 0.8");
    }
  }
  for (const Crossing& crossing : scan.crossings) {
    if (crossing.observable != observable) continue;
    const bool is_last = crossing.larger == scan.sizes.back().size;
    plot.add({{crossing.coupling.value},
              {crossing.value.value},
              {crossing.coupling.error},
              {crossing.value.error}},
             "with xyerrorbars lc 'black' pt 6 ps 0.8", is_last ? "at " + to_string(crossing.coupling) : "");
    if (is_last) plot.mark_x(crossing.coupling.value, "");
  }
  // Small lattices reweight far beyond the runs, which would squeeze the part that matters.
  Values simulated;
  for (const SizeScan& size : scan.sizes) {
    for (const ScanPoint& point : size.simulated) simulated.push_back(point.coupling);
  }
  const auto [low, high] = std::ranges::minmax(simulated);
  const double margin = (high - low) / 4;
  if (margin > 0) plot.command(fmt::format("set xrange [{}:{}]", low - margin, high + margin));
  return plot;
}

}  // namespace

Plots scan_figures(const std::string& prefix, const Scan& scan) {
  return {scan_figure(prefix, scan, "u4", "u_4"), scan_figure(prefix, scan, kLengthRatio, "ξ/L"),
          scan_figure(prefix, scan, "susceptibility_connected", "connected χ"),
          scan_figure(prefix, scan, "abs_m", "⟨|m|⟩")};
}

}  // namespace leapfield
