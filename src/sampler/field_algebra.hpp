// Fields as vectors. Whatever returns a number is collective, and does not depend on the threads.
#pragma once

#include "kernels/sums.hpp"
#include "lattice/chunk_sums.hpp"
#include "lattice/random.hpp"
#include "lattice/traversal.hpp"

namespace leapfield {

/// The sum of `term(chunk)` over the chunks of all ranks.
template <class Term>
double sum_over_lattice(const Field& shape, const Term& term) {
  ChunkSums sums(shape.geometry(), 1);
  for_each_chunk(shape, [&](const Chunk& chunk) { *sums.row(chunk) = term(chunk); });
  return shape.geometry().communicator().sum(sums.total().value());
}

/// Gives each site of the chunk the stream's normal number for its place in the whole lattice.
void fill_with_noise(Field& field, int component, const Chunk& chunk, const RandomStream& stream);

double dot(const Field& a, const Field& b);
double squared_distance(const Field& a, const Field& b);
/// target += weight × added.
void add(double weight, const Field& added, Field& target);

}  // namespace leapfield
