// The no-U-turn sampler (Hoffman and Gelman), with multinomial sampling (Betancourt).
#pragma once

#include <deque>

#include "sampler/dynamics.hpp"
#include "sampler/transition.hpp"

namespace leapfield {

/// Holds seven fields, and three more for each level of the deepest tree so far. The dynamics must outlive
/// it.
class Nuts {
 public:
  Nuts(const Geometry& geometry, int components, Dynamics& dynamics, RandomKey key);

  /// One update of `sample`. Collective.
  Transition update(Sample& sample, Trajectory id);

 private:
  /// An end of the trajectory.
  struct Tip {
    Sample sample;
    Field velocity;
  };
  /// The velocities of consecutive leaves, in the order in which they were made.
  struct Stretch {
    Field first;
    Field last;
    Field sum;
    Index leaves = 0;
  };
  struct Walk;

  Field make_field() const { return {geometry_, components_}; }
  bool extend(Walk& walk, Tip& tip, double step, Index leaves);
  void push(const Field& velocity);
  bool merge_top();
  bool turns_back(Field& sum, const Field& one_end, const Field& other_end);
  bool turns_back_with(const Field& sum, const Field& one_end, const Field& added_end);

  const Geometry& geometry_;
  int components_;
  Dynamics& dynamics_;
  RandomKey key_;
  std::array<Tip, 2> tips_;  // earliest and latest
  Sample candidate_;
  Field momentum_;
  Field extended_sum_;
  std::deque<Stretch> stack_;  // the whole trajectory, and above it the unfinished subtrees
  std::size_t height_ = 0;
};

}  // namespace leapfield
