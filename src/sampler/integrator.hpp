// Integrators as tables of coefficients.
#pragma once

#include <vector>

#include "lattice/range.hpp"
#include "sampler/recipe.hpp"

namespace leapfield {

/// A kick and the drift after it.
struct Stage {
  double kick;
  double drift;
  /// If not zero, the kick takes its force at the field moved by −displacement M⁻¹ F.
  double displacement = 0;
};

/// One step of size 1: the stages, then a last kick equal to the first.
struct Scheme {
  int order;
  std::vector<Stage> stages;

  /// Force evaluations in a step, whose last kick is shared with the next step.
  int forces() const;
};

const Scheme& scheme_of(Integrator integrator);

/// The stages of a whole trajectory, with neighbouring steps' kicks merged. The step may be negative.
class Schedule {
 public:
  Schedule(Integrator integrator, double step, Index steps)
      : stages_(scheme_of(integrator).stages), step_(step), steps_(steps) {}

  Index size() const { return steps_ * std::ssize(stages_); }
  Stage operator[](Index i) const;
  double last_kick() const { return step_ * stages_.front().kick; }

 private:
  const std::vector<Stage>& stages_;
  double step_;
  Index steps_;
};

/// The fewest equal steps, none above `step_size`, that make up `length`.
Index steps_for(double length, double step_size);

struct Course {
  double step;
  Index steps;  ///< 1 under NUTS, which finds its own number
};

/// The steps of a trajectory whose jitter drew `uniform` from (0, 1).
Course course_of(const Recipe& recipe, double uniform);

}  // namespace leapfield
