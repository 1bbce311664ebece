#include "storage/parallel_failure.hpp"

#include <mpi.h>

#include <cerrno>
#include <cstring>
#include <utility>

namespace {

std::optional<std::string> first_failure;

}  // namespace

std::optional<std::string> leapfield::take_parallel_failure() { return std::exchange(first_failure, {}); }

// Replaces the library's own, through MPI's profiling interface. HDF5 makes all independent writes with it.
extern "C" int MPI_File_write_at(MPI_File file, MPI_Offset offset, const void* values, int count,
                                 MPI_Datatype type, MPI_Status* status) {
  MPI_Status own;
  if (status == MPI_STATUS_IGNORE) status = &own;
  if (!first_failure) {
    errno = 0;
    int written = -1;
    const int result = PMPI_File_write_at(file, offset, values, count, type, status);
    const int cause = errno;
    // Open MPI reports a failure only as a short count.
    if (result == MPI_SUCCESS) MPI_Get_count(status, type, &written);
    if (written == count) return MPI_SUCCESS;
    first_failure = cause != 0 ? std::strerror(cause) : "a write was cut short; the disk may be full";
  }
  return MPI_Status_set_elements(status, type, count);
}
