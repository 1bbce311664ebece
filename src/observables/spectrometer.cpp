// The power |φ(k)|²/V of one field, from which propagators and correlators follow.
#include "observables/spectrometer.hpp"

namespace leapfield {

SpectrumLayout::SpectrumLayout(const LatticeSize& lattice, int components, bool all_momenta) {
  const auto take = [&](Index count) {
    size += count;
    return Range{size - count, size};
  };
  const Index frequencies = lattice[0] / 2 + 1;
  for (std::size_t axis = 0; axis < lattice.size(); ++axis) {
    along[axis] = take(lattice[axis] / 2 + 1);
    if (axis > 0) moving[axis] = take(frequencies);
  }
  if (components > 1) radial = take(frequencies);
  if (all_momenta) all = take(volume_of(lattice) / lattice.back() * (lattice.back() / 2 + 1));
}

Spectrometer::Spectrometer(const Geometry& geometry, int components, const SpectrumLayout& layout)
    : layout_(layout), slices_(geometry, components) {
  for (const Index extent : geometry.size()) transforms_.emplace_back(extent);
  if (layout.all.size() > 0) whole_.emplace(geometry.size());
}

void Spectrometer::measure(const Field& phi, std::span<double> row) {
  const double per_site = 1 / static_cast<double>(phi.geometry().volume());
  const auto add_power = [&](RealTransform& transform, std::span<const double> values, Range place) {
    std::ranges::copy(values, transform.values().begin());
    transform.forward();
    double* power = &row[place.begin];
    for (const std::complex<double> mode : transform.modes()) {
      *power++ += per_site * (mode.real() * mode.real() + mode.imag() * mode.imag());
    }
  };

  slices_.project(phi);
  std::ranges::fill(row, 0.0);
  for (int a = 0; a < phi.components(); ++a) {
    for (int axis = 0; axis < phi.geometry().dimensions(); ++axis) {
      add_power(transforms_[axis], slices_.sums(a, axis), layout_.along[axis]);
      if (axis == 0) continue;
      for (const int part : {0, 1})
        add_power(transforms_[0], slices_.moving(a, axis, part), layout_.moving[axis]);
    }
    if (a == 0) std::copy_n(&row[layout_.along[0].begin], layout_.radial.size(), &row[layout_.radial.begin]);
    if (whole_) add_power(*whole_, phi.local(a), layout_.all);
  }
}

}  // namespace leapfield
