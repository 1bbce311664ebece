// Choosing the process grid from a model of what a force evaluation costs on it. See docs/scaling.md.
#pragma once

#include <optional>

#include "lattice/block.hpp"

namespace leapfield {

/// What the busiest rank sends to others.
struct Traffic {
  double messages = 0;
  double bytes = 0;
};

inline Traffic operator+(Traffic a, Traffic b) { return {a.messages + b.messages, a.bytes + b.bytes}; }

/// Traffic of one halo exchange of a one-component field.
Traffic halo_traffic(const LatticeSize& size, ProcessGrid grid);
/// Traffic of one Fourier solve of a one-component field in single precision, for a small μ².
Traffic solve_traffic(const LatticeSize& size, ProcessGrid grid);
/// Traffic of colouring the noise for one component's velocity.
Traffic colour_traffic(const LatticeSize& size, ProcessGrid grid);

/// The memory of a FourierSolver on the busiest rank.
double solver_bytes(const LatticeSize& size, ProcessGrid grid, int components);

/// What a force evaluation does beside the potential: a Fourier solve, or a stencil with its halo.
enum class ForceKind { solve, stencil };

/// The modelled time of a rank that evaluates a force at `sites` sites and sends `traffic`, in nanoseconds.
double modelled_time(ForceKind kind, Index sites, Traffic traffic);
/// The same for the busiest rank of a grid.
double modelled_force_time(const LatticeSize& size, ProcessGrid grid, ForceKind kind = ForceKind::solve);

/// The grid of `ranks` ranks with the least modelled time, if any fits the lattice.
std::optional<ProcessGrid> best_grid(const LatticeSize& size, int ranks, ForceKind kind = ForceKind::solve);
/// The same, but throws InputError if none fits.
ProcessGrid choose_grid(const LatticeSize& size, int ranks, ForceKind kind = ForceKind::solve);

}  // namespace leapfield
