#include "lattice/halo.hpp"

#include "lattice/strided_type.hpp"

namespace leapfield {

HaloExchange::HaloExchange(Field& field) {
  const Geometry& geometry = field.geometry();
  const Block& block = geometry.block();
  MPI_Comm ranks = geometry.communicator().handle();
  for (int axis = 0; axis < kCutAxes; ++axis) {
    if (!block.is_cut(axis)) continue;
    const Index run = block.stride[axis];
    const Index period = run * block.extent[axis];
    const Index runs = block.volume / period;
    const StridedType edge(MPI_DOUBLE, {{run, 1}, {runs, period}, {field.components(), field.stride()}});
    const StridedType face(MPI_DOUBLE, {{run, 1}, {runs, run}, {field.components(), field.stride()}});
    for (const int direction : {-1, 1}) {
      const int tag = 2 * axis + (direction > 0 ? 1 : 0);
      MPI_Irecv(field.data() + geometry.halo_face(axis, -direction).begin, 1, face.handle(),
                block.neighbour_rank(axis, -direction), tag, ranks, &requests_[pending_++]);
      MPI_Isend(field.data() + (direction > 0 ? period - run : 0), 1, edge.handle(),
                block.neighbour_rank(axis, direction), tag, ranks, &requests_[pending_++]);
    }
  }
}

void HaloExchange::make_progress() {
  int done = 0;
  // The first call may only match the messages.
  for (int call = 0; call < 2 && done == 0; ++call)
    MPI_Testall(pending_, requests_.data(), &done, MPI_STATUSES_IGNORE);
}

HaloExchange::~HaloExchange() {
  if (pending_ > 0) MPI_Waitall(pending_, requests_.data(), MPI_STATUSES_IGNORE);
}

}  // namespace leapfield
