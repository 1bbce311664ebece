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

/// Calls `visit(chunks)` on lists that have every chunk once, for work that reads neighbours in `field`. The
/// halo travels while the chunks that do not need it are visited. Collective.
template <class Visit>
void visit_with_halo(Field& field, const Visit& visit) {
  const ChunkList inner = field.geometry().stencil_order(false);
  const ChunkList outer = field.geometry().stencil_order(true);
  if (outer.empty()) return visit(inner);
  {
    HaloExchange exchange(field);
    visit(inner.first(inner.size() / 2));
    exchange.make_progress();
    visit(inner.subspan(inner.size() / 2));
  }
  visit(outer);
}

/// Calls `work(chunk)` for them all, on all threads.
template <class Work>
void for_each_chunk_with_halo(Field& field, const Work& work) {
  visit_with_halo(field, [&](ChunkList chunks) {
    if (chunks.empty()) return;
    parallel_for(std::ssize(chunks), std::ssize(chunks) * chunks[0]->sites.size() * field.components(),
                 [&](Index i) { work(*chunks[i]); });
  });
}

/// One or the other.
template <class Work>
void for_each_chunk(Field& field, bool reads_neighbours, const Work& work) {
  reads_neighbours ? for_each_chunk_with_halo(field, work) : for_each_chunk(field, work);
}

}  // namespace leapfield
