// Filling a field's halo from the neighbouring ranks.
#pragma once

#include <array>

#include "lattice/field.hpp"

namespace leapfield {

/// Starts the exchange when made and completes it when destroyed. In between, the halo may not be read,
/// nor the sites beside it written. Collective.
class HaloExchange {
 public:
  explicit HaloExchange(Field& field);
  ~HaloExchange();
  HaloExchange(const HaloExchange&) = delete;
  HaloExchange& operator=(const HaloExchange&) = delete;

  /// MPI moves a large message only during calls on both sides. One call halfway through other work lets it
  /// arrive, so that neither rank waits for the other at the end.
  void make_progress();

 private:
  std::array<MPI_Request, 4 * kCutAxes> requests_{};
  int pending_ = 0;
};

/// Fills the halo, and waits for it. Collective.
inline void exchange_halo(Field& field) { const HaloExchange exchange(field); }

}  // namespace leapfield
