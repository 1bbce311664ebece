// Filling a field's halo from the neighbouring ranks.
#pragma once

#include <array>

#include "lattice/field.hpp"

namespace leapfield {

/// Starts the exchange when made and completes it when destroyed. In between, the field may be read,
/// except for its halo, but not written. Collective.
class HaloExchange {
 public:
  explicit HaloExchange(Field& field);
  ~HaloExchange();
  HaloExchange(const HaloExchange&) = delete;
  HaloExchange& operator=(const HaloExchange&) = delete;

 private:
  std::array<MPI_Request, 4 * kCutAxes> requests_{};
  int pending_ = 0;
};

/// Fills the halo, and waits for it. Collective.
inline void exchange_halo(Field& field) { const HaloExchange exchange(field); }

}  // namespace leapfield
