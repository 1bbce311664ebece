#include "lattice/communicator.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "lattice/threads.hpp"

namespace leapfield {
namespace {

bool started_by_launcher() {
  constexpr std::array kSetByLaunchers{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "SLURM_STEP_ID"};
  return std::ranges::any_of(kSetByLaunchers, [](const char* name) { return std::getenv(name) != nullptr; });
}

/// A lone process needs no network, no daemon and no survey of the hardware, which take many times the rest
/// of its start-up.
void skip_discovery() {
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  // Lone processes would all share one, and fail to start when another is just removing it.
  setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
  setenv("HWLOC_COMPONENTS", "no_os,stop", 0);
  setenv("HWLOC_PLUGINS_PATH", "", 0);
}

void release(const MPI_Comm* owned) {
  MPI_Comm handle = *owned;
  delete owned;
  int finalised = 0;
  MPI_Finalized(&finalised);
  if (finalised == 0 && handle != MPI_COMM_WORLD && handle != MPI_COMM_SELF) MPI_Comm_free(&handle);
}

}  // namespace

MpiSession::MpiSession() {
  if (!started_by_launcher()) skip_discovery();
  // Open MPI before 4.1.7 can corrupt collective writes with data sieving on (open-mpi/ompi#12718).
  setenv("OMPI_MCA_fbtl_posix_write_datasieving", "0", 1);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  share_cores(Communicator::world().node());
}

MpiSession::~MpiSession() { MPI_Finalize(); }

Communicator::Communicator(MPI_Comm handle) : handle_(new MPI_Comm(handle), release) {
  MPI_Comm_rank(handle, &rank_);
  MPI_Comm_size(handle, &size_);
}

Communicator Communicator::world() { return Communicator(MPI_COMM_WORLD); }
Communicator Communicator::self() { return Communicator(MPI_COMM_SELF); }

Communicator Communicator::split(int colour) const {
  if (size_ == 1) return *this;
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split(handle(), colour, rank_, &part);
  return Communicator(part);
}

Communicator Communicator::node() const {
  if (size_ == 1) return *this;
  MPI_Comm part = MPI_COMM_NULL;
  MPI_Comm_split_type(handle(), MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &part);
  return Communicator(part);
}

void Communicator::sum(std::span<double> values) const {
  if (size_ == 1) return;
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_SUM, handle());
}

double Communicator::sum(double value) const {
  sum(std::span(&value, 1));
  return value;
}

double Communicator::max(double value) const {
  if (size_ > 1) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, handle());
  return value;
}

bool Communicator::any(bool value) const { return max(value ? 1 : 0) > 0; }

void Communicator::broadcast(std::string& text, int from) const {
  auto length = static_cast<Index>(text.size());
  MPI_Bcast(&length, 1, MPI_INT64_T, from, handle());
  text.resize(length);
  MPI_Bcast(text.data(), static_cast<int>(length), MPI_CHAR, from, handle());
}

void Communicator::barrier() const { MPI_Barrier(handle()); }

}  // namespace leapfield
