// MPI's lifetime and communicators.
#pragma once

#include <mpi.h>

#include <memory>
#include <span>
#include <string>

#include "lattice/range.hpp"

namespace leapfield {

/// Starts MPI, and ends it when destroyed. Make one, before anything else that uses MPI.
class MpiSession {
 public:
  MpiSession();
  ~MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;
};

/// A group of ranks, without a topology. Copies share the handle. All but the accessors are collective.
class Communicator {
 public:
  static Communicator world();
  static Communicator self();

  /// The ranks that give the same `colour`, in their present order.
  Communicator split(int colour) const;
  /// The ranks that share this rank's memory.
  Communicator node() const;

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  MPI_Comm handle() const { return *handle_; }

  /// Replaces each value by its sum over the ranks.
  void sum(std::span<double> values) const;
  double sum(double value) const;
  double max(double value) const;
  bool any(bool value) const;
  /// Gives every rank the text of rank `from`.
  void broadcast(std::string& text, int from = 0) const;
  void barrier() const;

 private:
  explicit Communicator(MPI_Comm handle);

  std::shared_ptr<const MPI_Comm> handle_;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace leapfield
