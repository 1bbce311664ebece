// The figures that come from saved configurations.
#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "report/figures.hpp"
#include "statistics/format.hpp"
#include "storage/together.hpp"

namespace leapfield {
namespace {

using Values = std::vector<double>;

constexpr Index kMostPoints = 200;
constexpr Index kMostPixels = 128;

/// Columns x, y and error, for the first `count` points of a curve that `keep(value, error)` accepts.
template <class X, class Keep>
std::vector<Values> points_of(const Curve& curve, Index count, const X& x, const Keep& keep) {
  std::vector<Values> columns(3);
  count = std::min(count, std::ssize(curve.value));
  for (Index i = 0; i < count; i += divide_up(count, kMostPoints)) {
    if (!keep(curve.value[i], curve.error[i])) continue;
    columns[0].push_back(x(i));
    columns[1].push_back(curve.value[i]);
    columns[2].push_back(curve.error[i]);
  }
  return columns;
}

bool is_positive(double value, double error) { return value > 0 && !(error > 0.9 * value); }

std::string label_of(const Channel& channel) {
  std::string label = channel.name;
  std::ranges::replace(label, '_', ' ');
  return label;
}

Plots channel_figures(const std::string& prefix, const Measurement& measurement) {
  Plot correlators(prefix + "correlator",
                   "Connected time-slice correlators where they are clearly positive, with their fits.", "t",
                   "C(t)");
  Plot masses(prefix + "effective_mass",
              "The cosh effective mass. Each band is a fit: its range of times, and its error.", "t",
              "effective mass");
  correlators.command("set logscale y\nset offsets graph 0.02, graph 0.02, 0, 0");
  masses.command("set offsets graph 0.02, graph 0.02, graph 0.1, graph 0.1");
  int colour = 0;
  for (const Channel& channel : measurement.channels) {
    // The other spatial axes would only crowd the figure.
    if (channel.name > "momentum_1" && channel.name.starts_with("momentum")) continue;
    const MassFit& fit = channel.fit;
    const Index shown = 2 * fit.times.end;
    const std::string points = fmt::format("with yerrorbars lt {}", ++colour);
    correlators.add(points_of(
                        channel.correlator, shown, [](Index t) { return t; }, is_positive),
                    points, label_of(channel));
    const auto is_precise = [](double value, double error) { return !(error > 0.4 * value); };
    masses.add(points_of(
                   channel.effective_mass, shown, [](Index t) { return t + 0.5; }, is_precise),
               points, fmt::format("{}: {}", label_of(channel), to_string(fit.mass)));

    const Curve fitted{fit.curve, Values(fit.curve.size())};
    correlators.add(points_of(
                        fitted, shown, [&](Index i) { return fit.times.begin + i; }, is_positive),
                    fmt::format("using 1:2 with lines lt {}", colour));
    const Values ends{static_cast<double>(fit.times.begin), fit.times.end - 1.0};
    masses.add({ends, Values(2, fit.mass.value - fit.mass.error), Values(2, fit.mass.value + fit.mass.error)},
               fmt::format("with filledcurves lt {}", colour));
  }
  return {correlators, masses};
}

Plot propagator_figure(const std::string& prefix, const Measurement& measurement) {
  Plot plot(prefix + "propagator",
            "The inverse propagator at non-zero momenta along each axis: a straight line for a free field.",
            "4 sin²(k/2)", "1/G(k)");
  int axis = 0;
  for (auto [momentum2, power] : measurement.propagators) {
    for (std::size_t i = 0; i < power.value.size(); ++i) {
      power.value[i] = i == 0 ? kUnknown : 1 / power.value[i];
      power.error[i] *= power.value[i] * power.value[i];
    }
    const Values& x = momentum2;
    plot.add(points_of(
                 power, std::ssize(x), [&](Index i) { return x[i]; }, is_positive),
             fmt::format("with yerrorbars lt {}", axis + 1), fmt::format("axis {}", axis));
    ++axis;
  }
  plot.command("set xrange [0:4.1]\nset yrange [0:*]");
  return plot;
}

Plot histogram_figure(const std::string& prefix, const Histogram& histogram) {
  Plot plot(prefix + "histogram", "The distribution of the magnetization.",
            histogram.variable == "abs_m" ? "|m|" : histogram.variable, "density");
  Values centres;
  for (std::size_t i = 1; i < histogram.edges.size(); ++i)
    centres.push_back(std::midpoint(histogram.edges[i - 1], histogram.edges[i]));
  plot.add({centres, histogram.density.value}, "with boxes lt 1 fill solid 0.4");
  plot.add({centres, histogram.density.value, histogram.density.error}, "with yerrorbars lt 1 pt 0");
  plot.command("set yrange [0:*]");
  return plot;
}

}  // namespace

Plots measurement_figures(const std::string& prefix, const Measurement& measurement) {
  Plots plots = channel_figures(prefix, measurement);
  plots.push_back(propagator_figure(prefix, measurement));
  plots.push_back(histogram_figure(prefix, measurement.histogram));
  return plots;
}

Plot field_figure(const std::string& prefix, SavedEnsemble& saved, const Communicator& world) {
  const LatticeSize& size = saved.physics().size;
  const bool is_line = size.size() == 1;
  const Index step = divide_up(is_line ? size[0] / 8 + 1 : std::max(size[0], size[1]), kMostPixels);
  // An image needs two pixels each way, even of a long thin lattice.
  const std::array<Index, 2> steps{std::min(step, size[0] / 2), is_line ? 1 : std::min(step, size[1] / 2)};
  const std::array<Index, 2> pixels{divide_up(size[0], steps[0]), is_line ? 1 : divide_up(size[1], steps[1])};

  const Communicator holders = is_split(saved, {}, world) ? world : Communicator::self();
  Values picture(pixels[0] * pixels[1]);
  together(world, [&] {
    if (holders.size() == 1 && !world.is_root()) return;
    const Geometry geometry(size, holders);
    Field phi(geometry, saved.physics().action.components);
    saved.read(saved.count() - 1, phi);
    const Block& block = geometry.block();
    for (Index pixel = 0; pixel < std::ssize(picture); ++pixel) {
      const Index t = pixel / pixels[1] * steps[0] - block.origin[0];
      const Index x = pixel % pixels[1] * steps[1] - block.origin[1];
      if (t >= 0 && t < block.extent[0] && x >= 0 && x < block.extent[1])
        picture[pixel] = phi.data()[t * block.stride[0] + x * block.stride[1]];
    }
  });
  holders.sum(picture);
  saved.close();

  Values times, places;
  double largest = 1e-300;
  for (Index pixel = 0; pixel < std::ssize(picture); ++pixel) {
    const Index row = pixel / pixels[1];
    times.push_back(row * steps[0]);
    places.push_back(pixel % pixels[1] * steps[1]);
    largest = std::max(largest, std::abs(picture[pixel]));
  }
  Plot plot(prefix + "field",
            fmt::format("{} after trajectory {}{}.",
                        saved.physics().action.components > 1 ? "Component 0 of the field" : "The field",
                        saved.trajectories().back(), size.size() > 2 ? ", in the plane of axes 0 and 1" : ""),
            "x_0", is_line ? "φ" : "x_1");
  plot.command("set autoscale xfix");
  if (is_line) {
    plot.add({times, picture}, "with lines lt 1 lw 1");
    return plot;
  }
  plot.command(
      fmt::format("set autoscale yfix\nunset grid\nset cbrange [{}:{}]\n"
                  "set palette defined (-1 '#2166AC', 0 '#F7F7F7', 1 '#B2182B')",
                  -largest, largest));
  if (std::max(size[0], size[1]) <= 8 * std::min(size[0], size[1])) plot.command("set size ratio -1");
  plot.add({times, places, picture}, "with image");
  return plot;
}

}  // namespace leapfield
