// With a unit mass, the velocity of a drift is the difference of its two ends. Carrying two successive
// fields instead makes a kick and a drift one pass, which reads two arrays and writes one of them.
#include <utility>

#include "lattice/traversal.hpp"
#include "sampler/flow.hpp"

namespace leapfield {
namespace {

class StencilFlow final : public Flow {
 public:
  explicit StencilFlow(const Action& action) : gradient_(gradient_of(action)) {}

  Index integrate(const Schedule& schedule, Field& start, Field& phi, Field& velocity,
                  bool /*force_is_known*/) override {
    Stage stage = schedule[0];
    combine({.phi = 1, .other = stage.drift, .force = -stage.kick * stage.drift}, start, velocity, velocity);
    Field* previous = &start;
    Field* present = &velocity;
    Field* spare = &phi;
    for (Index i = 1; i < schedule.size(); ++i) {
      const double last_drift = std::exchange(stage, schedule[i]).drift;
      const double ratio = (1 + stage.drift / last_drift) - 1;  // Rounded so that the weights sum to 1.
      combine({.phi = 1 + ratio, .other = -ratio, .force = -stage.kick * stage.drift}, *present, *previous,
              *spare);
      std::swap(present, spare);
      previous = spare;
    }
    combine({.phi = 1 / stage.drift, .other = -1 / stage.drift, .force = -schedule.last_kick()}, *present,
            *previous, *spare);
    if (present != &phi) std::swap(phi, velocity);
    return schedule.size() + 1;
  }

  void prepare(Field& /*phi*/) override {}

 private:
  void combine(Weights weights, Field& phi, const Field& other, Field& out) const {
    for_each_chunk_with_halo(
        phi, [&](const Chunk& chunk) { combine_with(gradient_, chunk, weights, phi, other, out); });
  }

  Force gradient_;
};

}  // namespace

std::unique_ptr<Flow> make_stencil_flow(const Action& action) {
  return std::make_unique<StencilFlow>(action);
}

}  // namespace leapfield
