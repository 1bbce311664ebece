#include "tuning/acceptance_model.hpp"

#include <algorithm>
#include <cmath>

#include "sampler/integrator.hpp"
#include "tuning/bisection.hpp"

namespace leapfield {
namespace {

/// Whether one step turns an oscillator of squared frequency `stiffness` by less than half a turn.
bool is_stable(const Recipe& recipe, double step, double stiffness) {
  const bool turns = recipe.splitting == Splitting::harmonic;
  const double kicked = turns ? stiffness - 1 : stiffness;
  const Schedule schedule(recipe.integrator, step, 1);
  const auto advance = [&](double q, double v) {
    for (Index i = 0; i < schedule.size(); ++i) {
      const Stage stage = schedule[i];
      v -= stage.kick * kicked * q * (1 - stage.displacement * kicked);
      const double moved =
          turns ? q * std::cos(stage.drift) + v * std::sin(stage.drift) : q + stage.drift * v;
      if (turns) v = v * std::cos(stage.drift) - q * std::sin(stage.drift);
      q = moved;
    }
    return std::pair(q, v - schedule.last_kick() * kicked * q);
  };
  return advance(0, 1).first > 0 && advance(1, 0).second < 0;
}

}  // namespace

double acceptance_for(double mean_energy_change) {
  return std::erfc(std::sqrt(std::max(mean_energy_change, 0.0)) / 2);
}

double energy_change_for(double acceptance) {
  return largest_where(1e-30, 1e3, [&](double change) { return acceptance_for(change) >= acceptance; });
}

double symmetric_acceptance(double energy_change) { return 2 / (1 + std::exp(std::abs(energy_change))); }

double ErrorLaw::operator()(double step) const { return coefficient * std::pow(step, power); }

double working_power(Integrator integrator) {
  return 2.0 * scheme_of(integrator).order + (integrator == Integrator::leapfrog ? 0 : 2);
}

Forecast forecast(const ErrorLaw& law, const Recipe& recipe) {
  constexpr int kPoints = 32;
  Forecast mean{0, 0};
  for (int i = 0; i < kPoints; ++i) {
    const Course course = course_of(recipe, (i + 0.5) / kPoints);
    mean.acceptance += acceptance_for(law(course.step)) / kPoints;
    mean.steps += static_cast<double>(course.steps) / kPoints;
  }
  return mean;
}

double step_size_for(const ErrorLaw& law, Recipe recipe, double acceptance, double cap) {
  return largest_where(cap * 1e-9, cap, [&](double step_size) {
    recipe.step_size = step_size;
    return forecast(law, recipe).acceptance >= acceptance;
  });
}

double stability_limit(const Recipe& recipe, double kinetic, int dimensions, double curvature) {
  // A mode's squared frequency is (z k̂² + V″) / M(k), which is largest at one end of the spectrum.
  const bool fourier = recipe.mass_matrix == MassMatrix::fourier;
  const auto stiffness_at = [&](double k2) {
    return (kinetic * k2 + curvature) / (fourier ? kinetic * k2 + recipe.fourier_mass2 : 1);
  };
  const double stiffness = std::max({stiffness_at(0), stiffness_at(4.0 * dimensions), 1e-12});
  double step = 0.5 / std::sqrt(std::max(stiffness, 1.0));
  while (is_stable(recipe, step * 1.01, stiffness)) step *= 1.01;
  return largest_where(step, step * 1.01, [&](double x) { return is_stable(recipe, x, stiffness); });
}

}  // namespace leapfield
