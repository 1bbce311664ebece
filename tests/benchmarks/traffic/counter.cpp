// Loaded with LD_PRELOAD, counts what each rank hands to MPI, and writes $LEAPFIELD_TRAFFIC/RANK.json.
#include <mpi.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string>

namespace {

struct Count {
  long messages = 0;
  long bytes = 0;
};

Count fields;       // halos and Fourier solves
Count labels;       // what cluster updates send, which is all that is sent as integers
Count collectives;  // each call counts as one message
long largest = 0;   // bytes in one message

int rank_in(MPI_Comm ranks) {
  int rank = 0;
  PMPI_Comm_rank(ranks, &rank);
  return rank;
}

void note(Count& count, int values, MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  const long bytes = long{values} * size;
  ++count.messages;
  count.bytes += bytes;
  largest = std::max(largest, bytes);
}

void note_send(int values, MPI_Datatype type) {
  note(type == MPI_INT32_T || type == MPI_INT64_T ? labels : fields, values, type);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
int MPI_Isend(const void* from, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks,
              MPI_Request* request) {
  if (to != rank_in(ranks)) note_send(count, type);
  return PMPI_Isend(from, count, type, to, tag, ranks, request);
}

int MPI_Sendrecv(const void* from, int count, MPI_Datatype type, int to, int tag, void* into, int room,
                 MPI_Datatype their_type, int source, int their_tag, MPI_Comm ranks, MPI_Status* status) {
  note_send(count, type);
  return PMPI_Sendrecv(from, count, type, to, tag, into, room, their_type, source, their_tag, ranks, status);
}

int MPI_Alltoallw(const void* from, const int* counts, const int* starts, const MPI_Datatype* types,
                  void* into, const int* their_counts, const int* their_starts,
                  const MPI_Datatype* their_types, MPI_Comm ranks) {
  // A message to every other rank: Open MPI sends the empty ones too.
  int size = 0;
  PMPI_Comm_size(ranks, &size);
  for (int other = 0; other < size; ++other) {
    if (other != rank_in(ranks)) note_send(counts[other], types[other]);
  }
  return PMPI_Alltoallw(from, counts, starts, types, into, their_counts, their_starts, their_types, ranks);
}

int MPI_Allreduce(const void* from, void* into, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm ranks) {
  note(collectives, count, type);
  return PMPI_Allreduce(from, into, count, type, operation, ranks);
}

int MPI_Bcast(void* values, int count, MPI_Datatype type, int root, MPI_Comm ranks) {
  note(collectives, count, type);
  return PMPI_Bcast(values, count, type, root, ranks);
}

int MPI_Gatherv(const void* from, int count, MPI_Datatype type, void* into, const int* counts,
                const int* starts, MPI_Datatype their_type, int root, MPI_Comm ranks) {
  note(collectives, count, type);
  return PMPI_Gatherv(from, count, type, into, counts, starts, their_type, root, ranks);
}

int MPI_Finalize() {
  if (const char* folder = std::getenv("LEAPFIELD_TRAFFIC")) {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::ofstream file(std::string(folder) + "/" + std::to_string(rank_in(MPI_COMM_WORLD)) + ".json");
    file << R"({"messages": )" << fields.messages << R"(, "bytes": )" << fields.bytes
         << R"(, "label_messages": )" << labels.messages << R"(, "label_bytes": )" << labels.bytes
         << R"(, "collectives": )" << collectives.messages << R"(, "collective_bytes": )" << collectives.bytes
         << R"(, "largest": )" << largest << R"(, "memory": )" << usage.ru_maxrss * 1024 << "}\n";
  }
  return PMPI_Finalize();
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
