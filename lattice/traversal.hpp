// Visiting every chunk of a field, on all threads.
#pragma once

#include "lattice/halo.hpp"
#include "lattice/threads.hpp"

namespace leapfield {

/// Calls `work(chunk)` for every chunk of the field's geometry. `work` must not throw or call MPI.
template <class Work>
void for_each_chunk(const Field& field, const Work& work) {
  const std::span<const Chunk> chunks = field.geometry().chunks();
  parallel_for(std::ssize(chunks), field.geometry().block().volume * field.components(),
               [&](Index i) { work(chunks[i]); });
}

/// The same for work that reads neighbours in `field`, and does not write to it. The halo travels while
/// the chunks that do not need it are worked on. Collective.
template <class Work>
void for_each_chunk_with_halo(Field& field, const Work& work) {
  const auto visit = [&](bool needs_halo) {
    const std::span<const Chunk* const> order = field.geometry().stencil_order(needs_halo);
    if (order.empty()) return;
    parallel_for(std::ssize(order), std::ssize(order) * order[0]->sites.size() * field.components(),
                 [&](Index i) { work(*order[i]); });
  };
  {
    const HaloExchange exchange(field);
    visit(false);
  }
  visit(true);
}

/// One or the other.
template <class Work>
void for_each_chunk(Field& field, bool reads_neighbours, const Work& work) {
  reads_neighbours ? for_each_chunk_with_halo(field, work) : for_each_chunk(field, work);
}

}  // namespace leapfield
