// Observables that need the field itself, and how to add one.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "observables/summary.hpp"

namespace leapfield {

/// A sum over sites. `measure` reports its mean divided by the volume.
struct FieldObservable {
  std::string name;
  /// The sum over this rank's sites. The halo is fresh. Runs on any thread, so it must not throw or call MPI.
  std::function<double(const Field& phi, const Action& action, const Summary& summary)> local_sum;
};

/// What a density sees of a field: one site and its nearest neighbours, on whichever rank they lie.
/// An axis, step or component that does not exist gives NaN.
class SiteView {
 public:
  SiteView(const Field& field, Index site) : field_(field), site_(site) {}

  int dimensions() const { return field_.geometry().dimensions(); }
  int components() const { return field_.components(); }

  double phi(int component = 0) const { return value_at(site_, component); }
  /// φ², summed over the components.
  double phi2() const;
  /// φ one `step` (1 or −1) along `axis`.
  double neighbour(int axis, int step, int component = 0) const;
  /// In the whole lattice, from 0 to below `extent(axis)`.
  double coordinate(int axis) const;
  double extent(int axis) const;

 private:
  bool has_axis(int axis) const { return axis >= 0 && axis < dimensions(); }
  double value_at(Index offset, int component) const;

  const Field& field_;
  Index site_;
};

/// The mean of `density` over the lattice. It runs on any thread, so it must not throw or call MPI.
FieldObservable site_average(std::string name, std::function<double(const SiteView&)> density);

/// φ·∂S/∂φ for each site and component, whose mean is 1 for any action.
inline constexpr const char* kSchwingerDyson = "schwinger_dyson";

const std::vector<FieldObservable>& field_observables();
/// Makes an observable of one's own known to `measure` and `report`. Call it before `run_program`.
void add_observable(FieldObservable observable);
/// Throws InputError if the name of an added observable is unfit or taken.
void audit_observables();

}  // namespace leapfield
