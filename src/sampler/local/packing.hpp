// Moving a chunk's sites of one colour into a batch, and back.
#pragma once

#include "sampler/local/colouring.hpp"
#include "sampler/local/site_batch.hpp"

namespace leapfield {

/// Fills `count`, `present` and `pull`. The halo must be up to date.
void gather(const Field& phi, const Chunk& chunk, const Stripes* stripes, SiteBatch& batch);
/// Puts `proposed` where `gather` found the sites, and writes nothing else.
void scatter(const SiteBatch& batch, const Chunk& chunk, const Stripes* stripes, Field& phi);

}  // namespace leapfield
