// Choosing the process grid from a model of what a force evaluation costs on it.
#pragma once

#include "lattice/block.hpp"

namespace leapfield {

/// What the busiest rank sends to others.
struct Traffic {
  double messages = 0;
  double bytes = 0;
};

/// Traffic of one halo exchange of a one-component field.
Traffic halo_traffic(const LatticeSize& size, ProcessGrid grid);
/// Traffic of one Fourier solve of a one-component field whose reals take `real_bytes` each.
Traffic solve_traffic(const LatticeSize& size, ProcessGrid grid, int real_bytes);

/// The modelled time of one Fourier-accelerated force evaluation, in nanoseconds.
double modelled_force_time(const LatticeSize& size, ProcessGrid grid);

/// The grid of `ranks` ranks with the least modelled time. Throws InputError if none fits the lattice.
ProcessGrid choose_grid(const LatticeSize& size, int ranks);

}  // namespace leapfield
