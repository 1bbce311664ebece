// Everything that `measure` takes from one field, as two rows of numbers.
#include "observables/measurer.hpp"

#include "observables/field_observable.hpp"

namespace leapfield {

ScalarLayout::ScalarLayout(int components)
    : magnetization{kFixed, Index{kFixed} + components},
      field_observables{magnetization.end, magnetization.end + std::ssize(leapfield::field_observables())},
      size(field_observables.end) {}

Measurer::Measurer(const Geometry& geometry, const Action& action, const SpectrumLayout& spectra)
    : action_(action),
      layout_(action.components),
      phi_(geometry, action.components),
      surveyor_(geometry, action),
      spectrometer_(geometry, action.components, spectra),
      second_mode_(spectra.along[0].begin + std::min<Index>(2, geometry.size()[0] - 2)) {}

void Measurer::measure(std::span<double> scalars, std::span<double> spectra) {
  surveyor_.summarise(phi_, summary_);
  spectrometer_.measure(phi_, spectra);
  scalars[ScalarLayout::kActionColumn] = summary_.action;
  scalars[ScalarLayout::kPhi2Column] = summary_.phi2;
  scalars[ScalarLayout::kGradient2Column] = summary_.gradient2;
  scalars[ScalarLayout::kLowestModeColumn] = summary_.lowest_mode;
  scalars[ScalarLayout::kSecondModeColumn] = spectra[second_mode_];
  std::ranges::copy(summary_.magnetization, &scalars[layout_.magnetization.begin]);

  const std::span<double> sums = scalars.subspan(layout_.field_observables.begin);
  std::ranges::transform(field_observables(), sums.begin(), [&](const FieldObservable& observable) {
    return observable.local_sum(phi_, action_, summary_) / static_cast<double>(phi_.geometry().volume());
  });
  phi_.geometry().communicator().sum(sums);
}

SummarySeries summaries_of(std::span<const double> table, const ScalarLayout& layout) {
  SummarySeries series;
  for (std::span<const double> row = table; !row.empty(); row = row.subspan(layout.size)) {
    series.action.push_back(row[ScalarLayout::kActionColumn]);
    series.phi2.push_back(row[ScalarLayout::kPhi2Column]);
    series.gradient2.push_back(row[ScalarLayout::kGradient2Column]);
    series.lowest_mode.push_back(row[ScalarLayout::kLowestModeColumn]);
    series.add_magnetization(row.subspan(layout.magnetization.begin, layout.magnetization.size()));
  }
  return series;
}

}  // namespace leapfield
