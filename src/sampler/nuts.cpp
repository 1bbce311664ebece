#include "sampler/nuts.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "sampler/field_algebra.hpp"

namespace leapfield {
namespace {

double log_sum(double a, double b) { return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b))); }

void copy(const Sample& from, Sample& to) {
  to.phi.copy_from(from.phi);
  to.summary = from.summary;
  to.local_action = from.local_action;
  to.force_is_known = false;
}

}  // namespace

/// The running totals of one update.
struct Nuts::Walk {
  Energy initial;
  RandomStream random;
  Index drawn = 0;
  double subtree_log_weight = 0;
  Transition transition;

  bool happens(double probability) { return random.uniform(drawn++) < probability; }
};

Nuts::Nuts(const Geometry& geometry, int components, Dynamics& dynamics, RandomKey key)
    : geometry_(geometry),
      components_(components),
      dynamics_(dynamics),
      key_(key),
      tips_{Tip{{geometry, components}, make_field()}, Tip{{geometry, components}, make_field()}},
      candidate_(geometry, components),
      momentum_(make_field()),
      extended_sum_(make_field()) {}

Transition Nuts::update(Sample& sample, Trajectory id) {
  const double step = course_of(dynamics_.recipe(), RandomStream(key_, id, Purpose::length).uniform()).step;
  Walk walk{.initial = {dynamics_.metric().draw(tips_[0].velocity, key_, id), sample.local_action},
            .random = RandomStream(key_, id, Purpose::tree)};
  tips_[1].velocity.copy_from(tips_[0].velocity);
  for (Tip& tip : tips_) copy(sample, tip.sample);
  height_ = 0;
  push(tips_[0].velocity);

  double log_weight = 0;
  bool forwards = true;
  for (int depth = 0; depth < dynamics_.recipe().max_depth; ++depth) {
    if (walk.happens(0.5)) {
      forwards = !forwards;
      std::swap(stack_[0].first, stack_[0].last);
      for (Tip& tip : tips_) tip.sample.force_is_known = false;
    }
    if (!extend(walk, tips_[forwards ? 1 : 0], forwards ? step : -step, Index{1} << depth)) break;
    // Favouring the new half keeps the distribution, and moves further.
    if (walk.happens(std::exp(walk.subtree_log_weight - log_weight))) {
      std::swap(sample, candidate_);
      walk.transition.accepted = true;
    }
    log_weight = log_sum(log_weight, walk.subtree_log_weight);
    if (!merge_top()) break;
  }
  sample.force_is_known = false;
  walk.transition.acceptance /= static_cast<double>(walk.transition.steps);
  walk.transition.step_size = step;
  return walk.transition;
}

/// Grows a subtree from the tip, leaves it on the stack, and draws the candidate from its leaves by their
/// weights exp(−ΔH). Returns false if it diverged, or any part of it turned back.
bool Nuts::extend(Walk& walk, Tip& tip, double step, Index leaves) {
  Transition& transition = walk.transition;
  walk.subtree_log_weight = -std::numeric_limits<double>::infinity();
  for (Index leaf = 0; leaf < leaves; ++leaf) {
    transition.forces += dynamics_.integrate({step, 1}, tip.sample, tip.sample, tip.velocity);
    const double change = dynamics_.energy_change(walk.initial, tip.sample, tip.velocity);
    ++transition.steps;
    transition.energy_change = change;
    transition.acceptance += std::exp(-std::max(change, 0.0));
    transition.divergent = change > kDivergence;
    if (transition.divergent) return false;

    walk.subtree_log_weight = log_sum(walk.subtree_log_weight, -change);
    if (walk.happens(std::exp(-change - walk.subtree_log_weight))) copy(tip.sample, candidate_);
    push(tip.velocity);
    while (height_ > 2 && stack_[height_ - 1].leaves == stack_[height_ - 2].leaves) {
      if (!merge_top()) return false;
    }
  }
  return true;
}

void Nuts::push(const Field& velocity) {
  if (height_ == stack_.size()) stack_.push_back({make_field(), make_field(), make_field()});
  Stretch& leaf = stack_[height_++];
  for (Field* field : {&leaf.first, &leaf.last, &leaf.sum}) field->copy_from(velocity);
  leaf.leaves = 1;
}

/// Joins the two top stretches. Returns false if they turn back: together, or either of them with the
/// nearest leaf of the other, without which a long step could jump over a turn.
bool Nuts::merge_top() {
  Stretch& later = stack_[--height_];
  Stretch& earlier = stack_[height_ - 1];
  if (later.leaves > 1 && (turns_back_with(earlier.sum, earlier.first, later.first) ||
                           turns_back_with(later.sum, later.last, earlier.last))) {
    return false;
  }
  add(1, later.sum, earlier.sum);
  std::swap(earlier.last, later.last);
  earlier.leaves += later.leaves;
  return !turns_back(earlier.sum, earlier.first, earlier.last);
}

/// The test in the mass matrix's metric: whether an end's velocity points against the summed momentum.
bool Nuts::turns_back(Field& sum, const Field& one_end, const Field& other_end) {
  dynamics_.metric().multiply(sum, momentum_);
  return dot(momentum_, one_end) <= 0 || dot(momentum_, other_end) <= 0;
}

bool Nuts::turns_back_with(const Field& sum, const Field& one_end, const Field& added_end) {
  extended_sum_.copy_from(sum);
  add(1, added_end, extended_sum_);
  return turns_back(extended_sum_, one_end, added_end);
}

}  // namespace leapfield
