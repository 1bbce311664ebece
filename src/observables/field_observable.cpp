// Observables that need the field itself, and how to add one.
#include "observables/field_observable.hpp"

#include "kernels/sums.hpp"
#include "observables/line_sums.hpp"

namespace leapfield {
namespace {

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

const std::vector<FieldObservable>& field_observables() { return registry(); }

void add_observable(FieldObservable observable) { registry().push_back(std::move(observable)); }

}  // namespace leapfield
