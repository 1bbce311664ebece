// What `measure` reports for one ensemble.
#include "analysis/measurement.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "lattice/input_error.hpp"
#include "observables/field_observable.hpp"
#include "statistics/format.hpp"

namespace leapfield {
namespace {

using Correlator = std::vector<Quantity>;

/// Standard errors by which the Schwinger-Dyson identity may miss.
constexpr double kIdentityTolerance = 5;

Curve curve_of(const Correlator& points) {
  Curve curve;
  for (const Quantity& point : points) curve.append(estimate(point));
  return curve;
}

Curve spectrum_curve(const FieldTables& tables, Range spectrum) {
  Curve curve;
  std::vector<double> sums(tables.bins.size());
  for (Index column = spectrum.begin; column < spectrum.end; ++column) {
    for (std::size_t bin = 0; bin < sums.size(); ++bin)
      sums[bin] = tables.spectra[bin * tables.spectrum_layout.size + column];
    curve.append(estimate(tables.bins.mean(sums)));
  }
  return curve;
}

Correlator correlator_of(const FieldTables& tables, Range spectrum, Index extent) {
  Correlator correlator;
  for (std::vector<double>& sums : correlator_sums(tables, spectrum, extent)) {
    correlator.push_back(tables.bins.mean(std::move(sums)));
  }
  return correlator;
}

/// The mean of `value(row)`, over the same bins as the spectra.
template <class Value>
Quantity binned_mean(const Bins& bins, const Value& value) {
  std::vector<double> sums(bins.size());
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    for (std::size_t row = bins.start(bin); row < bins.start(bin + 1); ++row) sums[bin] += value(row);
  }
  return bins.mean(std::move(sums));
}

Channel make_channel(std::string name, const Correlator& correlator, const OneState& model,
                     const FitOptions& options) {
  Channel channel{std::move(name), curve_of(correlator), {}, fit_mass(correlator, model, options.times)};
  for (const Estimate& mass : effective_masses(correlator, model)) channel.effective_mass.append(mass);
  return channel;
}

void add_channels(const FieldTables& tables, const Samples& sample, const FitOptions& options,
                  Measurement& result) {
  const SpectrumLayout& layout = tables.spectrum_layout;
  const auto& [size, action] = sample.physics;
  const SummarySeries& series = sample.series;
  const Index extent = size[0];

  // Without a source the vacua cancel in ⟨m⟩, and ⟨|m|⟩ stands for the one that the field is in.
  Quantity condensate;
  if (action.source != 0) {
    condensate = binned_mean(tables.bins, [&](std::size_t row) { return series.m0[row]; });
  } else if (result.ordered) {
    condensate = binned_mean(tables.bins, [&](std::size_t row) { return std::sqrt(series.m2[row]); });
  }
  const Quantity disconnected = square(condensate) * (static_cast<double>(volume_of(size)) / extent);
  const auto add_connected = [&](const char* name, Correlator correlator) {
    for (Quantity& point : correlator) point.add(disconnected, -1);
    result.channels.push_back(make_channel(name, correlator, {extent, result.ordered}, options));
  };

  Correlator whole = correlator_of(tables, layout.along[0], extent);
  result.correlator = curve_of(whole);
  add_connected("zero_momentum", whole);
  if (action.components > 1 && action.source != 0) {
    const Correlator radial = correlator_of(tables, layout.radial, extent);
    add_connected("radial", radial);
    for (std::size_t t = 0; t < whole.size(); ++t)
      whole[t] = (whole[t] - radial[t]) / (action.components - 1.0);
    result.channels.push_back(make_channel("goldstone", whole, {extent, false}, options));
  }
  for (std::size_t axis = 1; axis < size.size(); ++axis) {
    result.channels.push_back(make_channel(fmt::format("momentum_{}", axis),
                                           correlator_of(tables, layout.moving[axis], extent),
                                           {extent, false}, options));
  }
}

Histogram histogram_of(const Samples& sample, const Bins& bins) {
  const ActionSettings& action = sample.physics.action;
  const bool is_signed = action.components == 1 || action.source != 0;
  std::vector<double> values = is_signed ? sample.series.m0 : sample.series.m2;
  if (!is_signed) std::ranges::transform(values, values.begin(), [](double m2) { return std::sqrt(m2); });

  const auto [low, high] = std::ranges::minmax(values);
  const auto cells = static_cast<std::size_t>(std::clamp(std::sqrt(values.size()) / 2, 4.0, 40.0));
  const double width = high > low ? (high - low) / cells : 1;
  Matrix counts(cells, std::vector<double>(bins.size()));
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    for (std::size_t row = bins.start(bin); row < bins.start(bin + 1); ++row) {
      counts[std::min(static_cast<std::size_t>((values[row] - low) / width), cells - 1)][bin] += 1 / width;
    }
  }
  Histogram histogram{action.components == 1 ? "m" : is_signed ? "m0" : "abs_m", {low}};
  for (std::vector<double>& cell : counts) {
    histogram.edges.push_back(low + width * histogram.edges.size());
    histogram.density.append(estimate(bins.mean(std::move(cell))));
  }
  return histogram;
}

/// Foreign arrays have no random key, but a copy gives itself away.
void refuse_copies(const Samples& sample) {
  std::map<std::pair<double, double>, std::size_t> seen;
  std::size_t end = 0;
  for (std::size_t replica = 0; replica < sample.sources.size(); ++replica) {
    end += sample.ensemble->replicas[replica];
    const auto [earlier, is_new] =
        seen.emplace(std::pair(sample.series.action[end - 1], sample.series.m0[end - 1]), replica);
    if (is_new) continue;
    throw InputError(
        fmt::format("{} and {} end in the same configuration, so they are not independent. Leave one out.",
                    sample.sources[earlier->second], sample.sources[replica]));
  }
}

void add_warnings(Measurement& measurement) {
  EnsembleResult& result = measurement.result;
  const Estimate& identity = named(result.observables, kSchwingerDyson);
  if (std::abs(identity.value - 1) > kIdentityTolerance * identity.error) {
    result.warnings.push_back(
        fmt::format("the Schwinger-Dyson identity gives {} instead of 1: these configurations are not in "
                    "equilibrium with this action. Check its convention and couplings, and the warm-up.",
                    to_string(identity)));
  }
  const MassFit& fit = measurement.lightest().fit;
  if (fit.q < MassFit::kPoorQ) {
    result.warnings.push_back(
        fmt::format("one state does not describe the correlator from t = {} to {} (chi2/dof = {:.1f}). Look "
                    "at the effective mass, and choose a range with --fit-range.",
                    fit.times.begin, fit.times.end - 1, fit.chi2 / fit.degrees_of_freedom));
  }
}

}  // namespace

const Channel& Measurement::lightest() const {
  const auto goldstone = std::ranges::find(channels, "goldstone", &Channel::name);
  return goldstone == channels.end() ? channels.front() : *goldstone;
}

Matrix correlator_sums(const FieldTables& tables, Range spectrum, Index extent) {
  RealTransform transform(extent);
  Matrix sums(spectrum.size(), std::vector<double>(tables.bins.size()));
  for (std::size_t bin = 0; bin < tables.bins.size(); ++bin) {
    std::copy_n(&tables.spectra[bin * tables.spectrum_layout.size + spectrum.begin], spectrum.size(),
                transform.modes().begin());
    transform.backward();
    for (std::size_t t = 0; t < sums.size(); ++t) sums[t][bin] = transform.values()[t] / extent;
  }
  return sums;
}

std::vector<double> mirrored(std::vector<double> half, Index extent) {
  for (Index t = std::ssize(half); t < extent; ++t) half.push_back(half[extent - t]);
  return half;
}

Measurement analyse_fields(const SavedEnsemble& saved, const FieldTables& tables, const FitOptions& options) {
  Samples sample{saved.physics(),
                 {},
                 std::make_shared<Ensemble>(saved.ensemble()),
                 summaries_of(tables.scalars, tables.scalar_layout)};
  for (const SavedChain& chain : saved.chains()) sample.sources.push_back(chain.parts.front().path.string());
  if (!saved.chains().front().provenance) refuse_copies(sample);
  const auto& [size, action] = sample.physics;
  const auto column_mean = [&](Index column) {
    return Quantity::mean(sample.ensemble, tables.scalar_column(column));
  };

  Measurement measurement;
  const MomentSet<Quantity> means = mean_moments(sample.series, sample.ensemble);
  measurement.ordered =
      options.ordered.value_or(is_ordered(means, static_cast<int>(size.size()), action.components));
  std::vector<Named<Quantity>> scalars = scalar_observables(means, size, action.source != 0);
  const Quantity length =
      connected_length(means[kLowestMode], column_mean(ScalarLayout::kSecondModeColumn), size[0]);
  scalars.push_back({"xi_connected", length});
  if (action.source == 0) {
    scalars.push_back({"renormalized_coupling",
                       renormalized_coupling(means, length, size, action.components, measurement.ordered)});
  }
  Index column = tables.scalar_layout.field_observables.begin;
  for (const FieldObservable& observable : field_observables())
    scalars.push_back({observable.name, column_mean(column++)});
  measurement.result = result_of(sample, scalars);

  add_channels(tables, sample, options, measurement);
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    Propagator& propagator = measurement.propagators.emplace_back();
    propagator.power = spectrum_curve(tables, tables.spectrum_layout.along[axis]);
    for (Index mode = 0; mode <= size[axis] / 2; ++mode)
      propagator.momentum2.push_back(momentum2(mode, size[axis]));
  }
  measurement.all_momenta = spectrum_curve(tables, tables.spectrum_layout.all);
  measurement.histogram = histogram_of(sample, tables.bins);
  add_warnings(measurement);
  return measurement;
}

}  // namespace leapfield
