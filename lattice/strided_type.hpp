// MPI datatypes for boxes inside arrays.
#pragma once

#include <mpi.h>

#include <initializer_list>
#include <type_traits>
#include <utility>

#include "lattice/range.hpp"

namespace leapfield {

template <class Real>
MPI_Datatype mpi_type() {
  return std::is_same_v<Real, float> ? MPI_FLOAT : MPI_DOUBLE;
}

/// Describes nested strided loops over elements, innermost first. It may be destroyed while in use.
class StridedType {
 public:
  struct Loop {
    Index count;
    Index stride;  ///< in elements
  };

  /// The first element lies `offset` elements into the buffer.
  StridedType(MPI_Datatype element, std::initializer_list<Loop> loops, Index offset = 0) {
    int bytes = 0;
    MPI_Type_size(element, &bytes);
    const MPI_Aint start = offset * bytes;
    MPI_Type_create_hindexed_block(1, 1, &start, element, &handle_);
    for (const Loop& loop : loops) {
      MPI_Datatype inner = handle_;
      MPI_Type_create_hvector(static_cast<int>(loop.count), 1, loop.stride * bytes, inner, &handle_);
      MPI_Type_free(&inner);
    }
    MPI_Type_commit(&handle_);
  }
  StridedType(StridedType&& other) noexcept : handle_(std::exchange(other.handle_, MPI_DATATYPE_NULL)) {}
  StridedType& operator=(StridedType&&) = delete;
  ~StridedType() {
    if (handle_ != MPI_DATATYPE_NULL) MPI_Type_free(&handle_);
  }

  MPI_Datatype handle() const { return handle_; }

 private:
  MPI_Datatype handle_ = MPI_DATATYPE_NULL;
};

}  // namespace leapfield
