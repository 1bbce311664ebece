// Errors of synthetic series whose autocorrelation is known exactly.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "lattice/random.hpp"
#include "statistics/autocovariance.hpp"
#include "statistics/format.hpp"
#include "statistics/quantity.hpp"

namespace leapfield {
namespace {

/// An autoregressive process: Γ(t) = variance × ratio^t.
struct Mode {
  double variance;
  double ratio;
};
using Process = std::vector<Mode>;

std::vector<double> draw(const Process& process, std::size_t length, RandomKey seed) {
  std::vector<double> series(length);
  std::vector<double> noise(length + 1);
  int component = 0;
  for (const auto [variance, ratio] : process) {
    RandomStream(seed, {Phase::production, 1}, Purpose::momentum, 0, component++).normals(0, noise);
    const double kick = std::sqrt(1 - ratio * ratio);
    double state = noise.back();
    for (std::size_t i = 0; i < length; ++i) {
      state = ratio * state + kick * noise[i];
      series[i] += std::sqrt(variance) * state;
    }
  }
  return series;
}

double exact_tau(const Process& process) {
  double sum = 0;
  double total = 0;
  for (const auto [variance, ratio] : process) {
    sum += variance * (1 + ratio) / (1 - ratio) / 2;
    total += variance;
  }
  return sum / total;
}

constexpr int kTrials = 1000;
/// Three standard errors of a coverage measured in that many trials.
const double kCoverageTolerance = 3 * std::sqrt(0.683 * 0.317 / kTrials);

TEST(Autocovariance, EqualsTheDirectSumForAnyLengthsAndLags) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const std::vector<double> first = draw({{1, 0.5}}, 1 + random() % 200, trial);
    const std::vector<double> second = draw({{1, 0.5}}, 1 + random() % 200, trial + 1000);
    const std::vector<Stretch> stretches{{first, 0.1}, {second, -0.2}};
    const std::vector<double> gamma = autocovariance(stretches, 1 + random() % 150);
    for (std::size_t lag = 0; lag < gamma.size(); ++lag) {
      double sum = 0;
      double pairs = 0;
      for (const auto& [samples, centre] : stretches) {
        for (std::size_t i = lag; i < samples.size(); ++i, ++pairs) {
          sum += (samples[i] - centre) * (samples[i - lag] - centre);
        }
      }
      ASSERT_NEAR(gamma[lag], pairs > 0 ? sum / pairs : 0, 1e-12) << "trial " << trial << ", lag " << lag;
    }
  }
}

struct Case {
  const char* name;
  Process process;
  std::size_t length;
};

class Coverage : public testing::TestWithParam<Case> {};

TEST_P(Coverage, OneSigmaHoldsTheTruth68TimesIn100) {
  const auto& [name, process, length] = GetParam();
  double covered = 0;
  double flagged = 0;
  double tau = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Estimate mean = estimate_mean(draw(process, length, trial));
    covered += std::abs(mean.value) < mean.error;
    flagged += mean.flag != Flag::none;
    tau += mean.tau_int / kTrials;
  }
  EXPECT_NEAR(covered / kTrials, 0.683, kCoverageTolerance);
  EXPECT_NEAR(tau / exact_tau(process), 1, 0.1);
  EXPECT_LT(flagged / kTrials, 0.02);
}

INSTANTIATE_TEST_SUITE_P(KnownProcesses, Coverage,
                         testing::Values(Case{"white", {{1, 0}}, 1000}, Case{"mild", {{1, 0.6}}, 2000},
                                         Case{"slow", {{1, 0.95}}, 10000},
                                         Case{"alternating", {{1, -0.8}}, 4000},
                                         Case{"alternating_with_slow_tail", {{1, -0.7}, {0.05, 0.97}}, 20000},
                                         Case{"white_with_faint_tail", {{1, 0}, {0.03, 0.98}}, 20000}),
                         [](const auto& tested) { return tested.param.name; });

TEST(Estimate, TheErrorOfTauCoversItsScatter) {
  const Process process{{1, 0.8}};
  double covered = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Estimate mean = estimate_mean(draw(process, 5000, trial));
    covered += std::abs(mean.tau_int - exact_tau(process)) < mean.tau_int_error;
  }
  EXPECT_NEAR(covered / kTrials, 0.683, kCoverageTolerance + 0.03);
}

TEST(Estimate, AShortSeriesIsFlaggedAndItsErrorIsNotTooSmall) {
  for (const std::size_t length : {30, 100, 300, 1000, 2000}) {
    double flagged = 0;
    double missed = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      const Estimate mean = estimate_mean(draw({{1, 0.98}}, length, trial));
      flagged += mean.flag != Flag::none;
      missed += std::abs(mean.value) > mean.error;
    }
    EXPECT_GT(flagged / kTrials, 0.95) << length;
    EXPECT_LT(missed / kTrials, 0.317 + kCoverageTolerance) << length;
  }
}

TEST(Estimate, ATransientIsFlaggedAndItsBiasIsInsideTheError) {
  for (const double decay : {30.0, 300.0}) {
    std::vector<double> series = draw({{1, 0.5}}, 10000, 1);
    for (std::size_t i = 0; i < series.size(); ++i) series[i] += 8 * std::exp(-(i / decay));
    const Estimate mean = estimate_mean(series);
    EXPECT_EQ(mean.flag, Flag::drifting);
    EXPECT_GT(mean.error, 8 * decay / series.size());
  }
}

TEST(Estimate, ASteadyDriftIsFlagged) {
  for (const double rise : {0.5, 2.0, 100.0}) {
    std::vector<double> series = draw({{1, 0}}, 10000, 2);
    for (std::size_t i = 0; i < series.size(); ++i) series[i] += rise * i / series.size();
    const Estimate mean = estimate_mean(series);
    EXPECT_NE(mean.flag, Flag::none) << rise;
    EXPECT_FALSE(mean.error < rise / 10) << rise;
  }
}

TEST(Estimate, TooFewOrUnmovingSamplesHaveNoError) {
  EXPECT_TRUE(std::isnan(estimate_mean({}).value));
  for (const std::vector<double>& series : {std::vector{1.0}, {1.0, 2.0}, {1.0, 2.0, 0.0}}) {
    EXPECT_TRUE(std::isnan(estimate_mean(series).error));
  }
  const Estimate stuck = estimate_mean(std::vector(1000, 0.1));
  EXPECT_EQ(stuck.value, 0.1);
  EXPECT_EQ(stuck.flag, Flag::constant);
  EXPECT_TRUE(std::isnan(stuck.error));
}

TEST(Replicas, CombineWithRightErrorsAndAUniformQ) {
  const std::vector<std::size_t> lengths{500, 1500, 1000};
  double covered = 0;
  double low_q = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<double> series;
    for (const std::size_t length : lengths) {
      const std::vector<double> chain = draw({{1, 0.7}}, length, 10000 * length + trial);
      series.insert(series.end(), chain.begin(), chain.end());
    }
    const Estimate mean = estimate_mean(series, lengths);
    covered += std::abs(mean.value) < mean.error;
    low_q += mean.replica_q < 0.317;
  }
  EXPECT_NEAR(covered / kTrials, 0.683, kCoverageTolerance);
  EXPECT_NEAR(low_q / kTrials, 0.317, kCoverageTolerance);
}

TEST(Replicas, ThatDisagreeAreFlagged) {
  std::vector<double> series = draw({{1, 0.5}}, 8000, 3);
  for (std::size_t i = 0; i < 4000; ++i) series[i] += 0.4;
  const Estimate mean = estimate_mean(series, std::vector<std::size_t>{4000, 4000});
  EXPECT_EQ(mean.flag, Flag::inconsistent);
  EXPECT_FALSE(mean.error < 0.15);
}

TEST(Chi2Tail, MatchesTabulatedQuantiles) {
  EXPECT_NEAR(chi2_tail(3.841459, 1), 0.05, 1e-7);
  EXPECT_NEAR(chi2_tail(9.210340, 2), 0.01, 1e-7);
  EXPECT_NEAR(chi2_tail(11.070498, 5), 0.05, 1e-7);
  EXPECT_NEAR(chi2_tail(124.342113, 100), 0.05, 1e-7);
}

TEST(Quantity, TheKurtosisOfAGaussianIsCovered) {
  const auto ensemble = std::make_shared<Ensemble>(Ensemble{{10000}});
  double covered = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<double> second = draw({{2, 0.7}}, 10000, trial);
    for (double& value : second) value *= value;
    std::vector<double> fourth = second;
    for (double& value : fourth) value *= value;
    const Estimate u4 = estimate(Quantity::mean(ensemble, fourth) / square(Quantity::mean(ensemble, second)));
    covered += std::abs(u4.value - 3) < u4.error;
  }
  EXPECT_NEAR(covered / kTrials, 0.683, kCoverageTolerance);
}

TEST(Quantity, ErrorsCancelWithinAnEnsembleAndAddInQuadratureBetweenTwo) {
  const std::vector<double> series = draw({{1, 0.5}}, 2000, 4);
  const Estimate plain = estimate_mean(series);
  const Quantity a = Quantity::mean(std::make_shared<Ensemble>(Ensemble{{2000}, 10}), series) + 5;
  const Quantity b = Quantity::mean(std::make_shared<Ensemble>(Ensemble{{2000}}), series) + 5;
  EXPECT_NEAR(estimate(3 * a - square_root(a * a) - power(a, 3) / square(a)).error, plain.error, 1e-12);
  EXPECT_NEAR(estimate(a - b).error, std::sqrt(2.0) * plain.error, 1e-12);
  EXPECT_NEAR(estimate(a).tau_int, 10 * plain.tau_int, 1e-9);
}

TEST(Format, ShowsTwoDigitsOfTheError) {
  EXPECT_EQ(format_with_error(0.46812, 0.00654), "0.4681(65)");
  EXPECT_EQ(format_with_error(-0.46812, 0.00996), "-0.468(10)");
  EXPECT_EQ(format_with_error(12.34, 1.44), "12.3(1.4)");
  EXPECT_EQ(format_with_error(4681.2, 654), "4680(650)");
  EXPECT_EQ(format_with_error(-0.0001, 0.25), "0.00(25)");
  EXPECT_EQ(format_with_error(1.2341e-7, 5.6e-9), "1.234(56)e-07");
  EXPECT_EQ(format_with_error(1.5, 0), "1.5(0)");
  EXPECT_EQ(format_with_error(1.5, kUnknown), "1.5(?)");
  EXPECT_EQ(format_with_error(kUnknown, 1), "-");
}

}  // namespace
}  // namespace leapfield
