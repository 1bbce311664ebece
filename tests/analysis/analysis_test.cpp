// Fits and reweighting on synthetic data whose answers are known, repeated to test their errors.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "analysis/mass_fit.hpp"
#include "analysis/scan_curves.hpp"
#include "analysis/selection.hpp"
#include "lattice/random.hpp"

namespace leapfield {
namespace {

/// Unit Gaussians with Γ(t) = ratio^t.
std::vector<double> gaussians(std::size_t count, double ratio, RandomKey seed, int stream) {
  std::vector<double> values(count);
  RandomStream(seed, {Phase::production, 1}, Purpose::momentum, 0, stream).normals(0, values);
  for (std::size_t i = 1; i < count; ++i)
    values[i] = ratio * values[i - 1] + std::sqrt(1 - ratio * ratio) * values[i];
  return values;
}

/// Collects (estimate − truth)/error, which should be standard normal.
class Pulls {
 public:
  void add(const Estimate& estimate, double truth) {
    pulls_.push_back((estimate.value - truth) / estimate.error);
  }

  double share_within(double errors) const {
    const double count = pulls_.size();
    return std::ranges::count_if(pulls_, [&](double pull) { return std::abs(pull) < errors; }) / count;
  }

  void expect_standard() const {
    const double count = pulls_.size();
    EXPECT_NEAR(share_within(1), 0.683, 3 * std::sqrt(0.683 * 0.317 / count));
    EXPECT_NEAR(mean_of(pulls_), 0, 0.15 + 3 / std::sqrt(count));
  }

 private:
  std::vector<double> pulls_;
};

/// The correlator of free fields of these energies, from modes that decorrelate the more slowly the softer.
std::vector<Quantity> free_correlator(const std::vector<double>& energies, double constant, Index extent,
                                      RandomKey seed) {
  constexpr std::size_t kRows = 2000;
  std::vector<std::vector<double>> rows(extent / 2 + 1, std::vector<double>(kRows, constant));
  for (Index mode = 0; mode < extent; ++mode) {
    double power = 0;
    for (const double energy : energies) power += 1 / (momentum2(mode, extent) + 2 * std::cosh(energy) - 2);
    const std::vector<double> noise = gaussians(kRows, mode == 0 ? 0.8 : 0.3, seed, static_cast<int>(mode));
    for (Index t = 0; t <= extent / 2; ++t) {
      const double weight = power * std::cos(2 * M_PI * mode * t / extent) / extent;
      for (std::size_t row = 0; row < kRows; ++row) rows[t][row] += weight * noise[row] * noise[row];
    }
  }
  const auto ensemble = std::make_shared<Ensemble>(Ensemble{{kRows}});
  std::vector<Quantity> correlator;
  correlator.reserve(rows.size());
  for (std::vector<double>& series : rows) correlator.push_back(Quantity::mean(ensemble, std::move(series)));
  return correlator;
}

/// Of the automatic fit, beside a second state of this energy.
Pulls pulls_beside(double excited) {
  Pulls pulls;
  for (RandomKey seed = 0; seed < 200; ++seed)
    pulls.add(fit_mass(free_correlator({0.25, excited}, 0, 32, seed), {32, false}, std::nullopt).mass, 0.25);
  // docs/measuring.md gives these shares.
  std::cout << "excited state at " << excited << ": " << pulls.share_within(1) << ", "
            << pulls.share_within(2) << '\n';
  return pulls;
}

// The error includes a shift that is often only noise, so it may cover more than 68%, but not nearly all.
TEST(MassFit, CoversTheLowestOfTwoStates) {
  for (const double excited : {0.75, 1.5}) {
    const Pulls pulls = pulls_beside(excited);
    EXPECT_NEAR(pulls.share_within(1), 0.75, 0.12) << excited;
    EXPECT_GT(pulls.share_within(2), 0.9) << excited;
  }
}

// One state seems to fit these correlators, and its statistical error alone covers one truth in six.
TEST(MassFit, WidensItsErrorForAStateThatHidesAtTwiceTheEnergy) {
  const Pulls pulls = pulls_beside(0.5);
  EXPECT_GT(pulls.share_within(1), 0.42);
  EXPECT_GT(pulls.share_within(2), 0.72);
}

TEST(MassFit, WidensItsErrorWhereNoRangeFits) {
  std::vector<Quantity> correlator = free_correlator({0.25}, 0, 16, 1);
  correlator[7] = correlator[7] * 1.1;
  const MassFit fit = fit_mass(correlator, {16, false}, std::nullopt);
  ASSERT_LT(fit.q, MassFit::kPoorQ);
  const double statistical = fit_mass(correlator, {16, false}, fit.times).mass.error;
  EXPECT_DOUBLE_EQ(fit.mass.error,
                   std::hypot(statistical * std::sqrt(fit.chi2 / fit.degrees_of_freedom), fit.excited_shift));
}

TEST(MassFit, IgnoresAConstantOnAnOddExtent) {
  Pulls fitted;
  Pulls effective;
  double reduced_chi2 = 0;
  for (RandomKey seed = 0; seed < 150; ++seed) {
    const std::vector<Quantity> correlator = free_correlator({0.5}, 100, 15, seed);
    const MassFit fit = fit_mass(correlator, {15, true}, Range{0, 8});
    fitted.add(fit.mass, 0.5);
    effective.add(effective_masses(correlator, {15, true})[1], 0.5);
    reduced_chi2 += fit.chi2 / fit.degrees_of_freedom / 150;
  }
  fitted.expect_standard();
  effective.expect_standard();
  EXPECT_NEAR(reduced_chi2, 1, 0.2);
}

/// A toy in which S = mass2 V φ²/2, and φ² is Gaussian with this width at any mass2.
constexpr double kWidth = 0.01;

double mean_phi2(double mass2, Index extent) { return 1 - extent * mass2 * kWidth * kWidth / 2; }

/// Its m rises with φ², evenly about φ² = 1.
Samples toy_run(double mass2, Index extent, std::size_t rows, RandomKey seed) {
  Samples run{{{extent}, {"phi4", "lambda/4", {{"mass2", {mass2}}, {"lambda", {0}}}}},
              {},
              std::make_shared<Ensemble>(Ensemble{{rows}})};
  SummarySeries& series = run.series;
  const std::vector<double> noise = gaussians(rows, 0, seed, 1);
  for (const double value : gaussians(rows, 0.6, seed, 0)) {
    const double phi2 = mean_phi2(mass2, extent) + kWidth * value;
    const double m = 1 + 0.25 * std::tanh((phi2 - 1) / kWidth) + 0.1 * noise[series.size()];
    series.phi2.push_back(phi2);
    series.action.push_back(mass2 * phi2 / 2);
    series.gradient2.push_back(0);
    series.lowest_mode.push_back(1);
    series.add_magnetization(std::span(&m, 1));
  }
  return run;
}

/// On this lattice a unit of mass2 moves φ² by one standard deviation.
constexpr Index kExtent = 200;

TEST(Reweighting, OneRunCoversTheExactMeanNearby) {
  Pulls pulls;
  for (RandomKey seed = 0; seed < 200; ++seed) {
    const Samples run = toy_run(0, kExtent, 5000, seed);
    pulls.add(estimate(Reweighting({Anchor(run, "mass2")}).means_at(0.8)[kPhi2]), mean_phi2(0.8, kExtent));
  }
  pulls.expect_standard();
}

TEST(Reweighting, SeveralRunsCoverTheExactMeanBetweenThem) {
  Pulls phi2;
  Pulls action;
  for (RandomKey seed = 0; seed < 150; ++seed) {
    std::vector<Samples> runs;
    runs.reserve(4);
    for (int i = 0; i < 4; ++i) runs.push_back(toy_run(2.2 * i, kExtent, 2000 * (1 + i % 2), 10 * seed + i));
    std::vector<Anchor> anchors;
    anchors.reserve(runs.size());
    for (const Samples& run : runs) anchors.emplace_back(run, "mass2");
    const MomentSet<Quantity> means = Reweighting(anchors).means_at(3.2);
    phi2.add(estimate(means[kPhi2]), mean_phi2(3.2, kExtent));
    action.add(estimate(means[kAction]), 1.6 * mean_phi2(3.2, kExtent));
  }
  phi2.expect_standard();
  action.expect_standard();
}

TEST(Reweighting, StopsWhereTheRunsDoNotReach) {
  const std::vector<Samples> runs{toy_run(0, kExtent, 20000, 1), toy_run(2, kExtent, 20000, 2),
                                  toy_run(9, kExtent, 20000, 3)};
  const ScanCurves curves(std::array{&runs[0], &runs[1], &runs[2]}, "mass2");
  EXPECT_EQ(curves.curves().size(), 2);
  for (const double inside : {-1.0, 1.0, 3.0, 9.5})
    EXPECT_FALSE(curves.observables_at(inside).empty()) << inside;
  for (const double outside : {-2.5, 5.5, 12.0})
    EXPECT_TRUE(curves.observables_at(outside).empty()) << outside;
}

TEST(Scan, CoversTheCrossingAndThePeakThatSymmetryPutsAtZero) {
  // At mass2 = 0 the toy's distribution is the same on every lattice, and the variance of m is even in mass2.
  Pulls crossing;
  Pulls value;
  Pulls peak;
  for (RandomKey seed = 0; seed < 60; ++seed) {
    const std::vector<Samples> runs{toy_run(0.2, kExtent, 8000, 3 * seed),
                                    toy_run(-0.4, 3 * kExtent, 4000, 3 * seed + 1),
                                    toy_run(0.3, 3 * kExtent, 4000, 3 * seed + 2)};
    const ScanCurves smaller(std::array{&runs[0]}, "mass2");
    const ScanCurves larger(std::array{&runs[1], &runs[2]}, "mass2");
    const Crossing found = find_crossing(smaller, larger, "abs_m").value();
    crossing.add(found.coupling, 0);
    value.add(found.value, 1);
    peak.add(find_peak(larger).value().coupling, 0);
  }
  crossing.expect_standard();
  value.expect_standard();
  peak.expect_standard();
}

TEST(Bins, KeepTheMeanAndTheErrorOfAnyLengths) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const Ensemble rows{{20000 + random() % 999, 1 + random() % 9999}};
    std::vector<double> series = gaussians(rows.replicas[0] + rows.replicas[1], 0.5, trial, 0);
    for (double& value : series) value += 1000;
    const Bins bins(rows, 2000 + random() % 99);
    std::vector<double> sums(bins.size());
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
      for (std::size_t row = bins.start(bin); row < bins.start(bin + 1); ++row) sums[bin] += series[row];
    }
    const Estimate plain = estimate_mean(series, rows.replicas);
    const Estimate binned = estimate(bins.mean(sums));
    EXPECT_NEAR(binned.value, plain.value, 1e-10);
    EXPECT_NEAR(binned.error / plain.error, 1, 0.2);
  }
}

TEST(Selection, TakesTheRowsThatAPlainFilterDoes) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 1000; ++trial) {
    const Index first = random() % 60;
    const Selection selection{first, first + random() % 60, 1 + static_cast<Index>(random() % 5)};
    std::vector<Index> trajectories;
    std::vector<Index> expected;
    for (Index trajectory = 1 + random() % 7, inside = 0; trajectory < 80; trajectory += 1 + random() % 7) {
      trajectories.push_back(trajectory);
      if (trajectory >= first && trajectory <= *selection.last && inside++ % selection.stride == 0)
        expected.push_back(trajectory);
    }
    const Rows rows = selection.among(trajectories);
    ASSERT_EQ(rows.count, std::ssize(expected));
    for (Index i = 0; i < rows.count; ++i) ASSERT_EQ(trajectories[rows[i]], expected[i]);
  }
}

}  // namespace
}  // namespace leapfield
