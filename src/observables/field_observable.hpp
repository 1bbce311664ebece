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

/// φ·∂S/∂φ for each site and component, whose mean is 1 for any action.
inline constexpr const char* kSchwingerDyson = "schwinger_dyson";

const std::vector<FieldObservable>& field_observables();
/// Makes an observable of one's own known to `measure`. Call it before any command is run.
void add_observable(FieldObservable observable);

}  // namespace leapfield
