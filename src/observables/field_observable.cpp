// Observables that need the field itself, and how to add one.
#include "observables/field_observable.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "actions/audit.hpp"
#include "kernels/sums.hpp"
#include "lattice/input_error.hpp"
#include "observables/line_sums.hpp"

namespace leapfield {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

/// What `measure` itself prints or saves. tests/install/test_extension.py keeps this list whole.
constexpr std::array kOwnNames{"abs_m",
                               "action",
                               "binder",
                               "correlator",
                               "correlator_configurations",
                               "gradient2",
                               "lowest_mode",
                               "magnetization",
                               "phi2",
                               "renormalized_coupling",
                               "replica",
                               "susceptibility",
                               "susceptibility_connected",
                               "trajectory",
                               "u4",
                               "xi",
                               "xi_connected"};

/// Σ φ·∂V/∂φ over a chunk.
double potential_virial(const Potential& potential, Sites phi) {
  alignas(kCacheLine) double slopes[kChunkSites];
  potential.slopes(phi, slopes);
  if (!potential.is_radial()) return dot(slopes, phi.data, phi.count);
  double sum = 0;
  for (int a = 0; a < phi.components; ++a) {
    const double* component = phi.data + a * phi.stride;
    sum += weighted_square(slopes, component, phi.count);
  }
  return sum;
}

double schwinger_dyson(const Field& phi, const Action& action, const Summary& summary) {
  const Geometry& geometry = phi.geometry();
  double sum = (action.kinetic * summary.gradient2 - action.source * summary.magnetization[0]) *
               static_cast<double>(geometry.block().volume);
  for (const Chunk& chunk : geometry.chunks())
    sum += potential_virial(*action.potential, phi.sites(chunk.sites));
  return sum / phi.components();
}

std::vector<FieldObservable>& registry() {
  static std::vector<FieldObservable> observables{{kSchwingerDyson, schwinger_dyson}};
  return observables;
}

}  // namespace

double SiteView::value_at(Index offset, int component) const {
  return component >= 0 && component < components() ? field_.data(component)[offset] : kNotANumber;
}

double SiteView::phi2() const {
  double sum = 0;
  for (int a = 0; a < components(); ++a) sum += phi(a) * phi(a);
  return sum;
}

double SiteView::neighbour(int axis, int step, int component) const {
  if (!has_axis(axis) || (step != 1 && step != -1)) return kNotANumber;
  return value_at(field_.geometry().neighbour(site_, axis, step), component);
}

double SiteView::coordinate(int axis) const {
  const Block& block = field_.geometry().block();
  return has_axis(axis) ? static_cast<double>(block.origin[axis] + block.coordinates(site_)[axis])
                        : kNotANumber;
}

double SiteView::extent(int axis) const {
  return has_axis(axis) ? static_cast<double>(field_.geometry().size()[axis]) : kNotANumber;
}

FieldObservable site_average(std::string name, std::function<double(const SiteView&)> density) {
  return {std::move(name), [density = std::move(density)](const Field& phi, const Action&, const Summary&) {
            CompensatedSum sum;
            for (Index site = 0; site < phi.geometry().block().volume; ++site) sum += density({phi, site});
            return sum.value();
          }};
}

const std::vector<FieldObservable>& field_observables() { return registry(); }

void add_observable(FieldObservable observable) { registry().push_back(std::move(observable)); }

void audit_observables() {
  for (const FieldObservable& observable : registry()) {
    const std::string& name = observable.name;
    if (!is_plain_name(name))
      throw InputError(fmt::format("the observable \"{}\" needs a name {}", name, kPlainNameRule));
    if (std::ranges::count(kOwnNames, name) + std::ranges::count(registry(), name, &FieldObservable::name) >
        1)
      throw InputError(fmt::format("the observable \"{}\" exists already. Give it another name.", name));
  }
}

}  // namespace leapfield
