// Means at couplings that were not simulated.
//
// With u_j = (g_j − g_0) ∂S/∂g, all runs together have the density D = Σ_j n_j exp(f_j − u_j). A row
// then counts exp(−u)/D at any coupling, and the f_j solve Σ_rows p_j = n_j, where p_j = n_j exp(f_j −
// u_j)/D.
#include "analysis/reweighting.hpp"

#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "analysis/coupling.hpp"
#include "lattice/threads.hpp"

namespace leapfield {
namespace {

constexpr std::size_t kBinsPerRun = 1024;
/// A run reaches as far as this many of its independent samples still count,
constexpr double kSamplesKept = 100;
/// and this share of them: a shift of two standard deviations. Beyond it errors rest on unsampled tails.
constexpr double kLeastShareKept = 0.02;
/// Rows of each run that suffice for a first guess, and for derivatives that enter only the errors.
constexpr std::size_t kFewRows = 4096;

std::size_t stride_for_few(const Anchor& anchor) { return anchor.slopes.size() / kFewRows + 1; }

/// Kish's effective share of the rows, were the coupling moved by `shift`.
double share_kept(const Anchor& anchor, double shift) {
  double sum = 0;
  double squares = 0;
  double rows = 0;
  for (std::size_t row = 0; row < anchor.slopes.size(); row += stride_for_few(anchor), ++rows) {
    const double weight = std::exp(-shift * (anchor.slopes[row] - anchor.mean_slope));
    sum += weight;
    squares += weight * weight;
  }
  return sum * sum / (squares * rows);
}

/// How far towards `shift` the share stays above `least`.
double reach(const Anchor& anchor, double shift, double least) {
  double inside = 0;
  for (int halving = 0; halving < 12; ++halving) {
    const double middle = (inside + shift) / 2;
    (share_kept(anchor, middle) >= least ? inside : shift) = middle;
  }
  return inside;
}

}  // namespace

Anchor::Anchor(const Samples& rows, const std::string& key)
    : sample(&rows),
      volume(volume_of(rows.physics.size)),
      coupling(coupling_of(rows.physics.action, key)),
      slopes(action_slopes(rows, key)) {
  const Estimate slope = estimate_mean(slopes, rows.ensemble->replicas);
  mean_slope = slope.value;
  row_weight = std::min(1.0, 0.5 / slope.tau_int);
  lowest = highest = coupling;
  if (!std::isfinite(slope.error)) return;

  double variance = 0;
  for (const double value : slopes) variance += std::pow(value - mean_slope, 2) / slopes.size();
  const double least = std::clamp(kSamplesKept / (row_weight * slopes.size()), kLeastShareKept, 0.8);
  // A Gaussian slope keeps exp(−s²) at s standard deviations. Tails that were missed must not extend that.
  const double furthest = std::sqrt(-std::log(least) / variance);
  lowest += reach(*this, -furthest, least);
  highest += reach(*this, furthest, least);
}

Reweighting::Reweighting(std::vector<Anchor> anchors)
    : anchors_(std::move(anchors)), origin_(anchors_[runs() / 2].mean_slope), free_energies_{0} {
  for (const Anchor& anchor : anchors_) {
    bins_.emplace_back(*anchor.sample->ensemble, kBinsPerRun);
    log_samples_.push_back(std::log(anchor.row_weight * anchor.slopes.size()));
    log_mixture_.emplace_back(anchor.slopes.size());
  }
  // df/dg is the mean slope, so the trapezoidal rule gives a first guess.
  for (std::size_t run = 1; run < runs(); ++run) {
    const Anchor& before = anchors_[run - 1];
    const double slope = (before.mean_slope + anchors_[run].mean_slope) / 2 - origin_;
    free_energies_.push_back(free_energies_.back() + (anchors_[run].coupling - before.coupling) * slope);
  }
  solve_free_energies(false);
  Census census = solve_free_energies(true);

  const Matrix compliance = pseudo_inverse(census.stiffness);
  fluctuations_.resize(runs());
  std::vector<double> chances(runs());
  for (const Anchor& anchor : anchors_) {
    std::vector<double>& kept = few_chances_.emplace_back();
    for (std::size_t row = 0; row < anchor.slopes.size(); row += stride_for_few(anchor)) {
      chances_at(anchor.slopes[row], chances);
      kept.insert(kept.end(), chances.begin(), chances.end());
    }
  }
  for (std::size_t run = 0; run < runs() && runs() > 1; ++run) {
    for (std::size_t j = 0; j < runs(); ++j) {
      const double rows = anchors_[run].slopes.size();
      const Quantity count = bins_[run].mean(std::move(census.counts[run][j])).mapped(0, rows);
      for (std::size_t k = 0; k < runs(); ++k) fluctuations_[k].add(count, -compliance[k][j]);
    }
  }
}

double Reweighting::lowest() const { return std::ranges::min_element(anchors_, {}, &Anchor::lowest)->lowest; }
double Reweighting::highest() const {
  return std::ranges::max_element(anchors_, {}, &Anchor::highest)->highest;
}

/// Fills in each p_j, and returns log D.
double Reweighting::chances_at(double slope, std::vector<double>& chances) const {
  for (std::size_t j = 0; j < runs(); ++j) {
    const double action = (anchors_[j].coupling - anchors_[0].coupling) * (slope - origin_);
    chances[j] = log_samples_[j] + free_energies_[j] - action;
  }
  const double largest = std::ranges::max(chances);
  double sum = 0;
  for (double& chance : chances) sum += chance = chance - largest < -36 ? 0 : std::exp(chance - largest);
  for (double& chance : chances) chance /= sum;
  return largest + std::log(sum);
}

Reweighting::Census Reweighting::take_census(bool all_rows) {
  const Matrix zeros(runs(), std::vector<double>(runs()));
  Census census{std::vector<Matrix>(runs()), zeros};
  std::vector<Matrix> products(runs(), zeros);
  parallel_for(std::ssize(anchors_), std::ssize(anchors_[0].slopes) * runs(), [&](Index run) {
    const Anchor& anchor = anchors_[run];
    const std::size_t stride = all_rows ? 1 : stride_for_few(anchor);
    const double weight = anchor.row_weight * anchor.slopes.size() / divide_up(anchor.slopes.size(), stride);
    census.counts[run].assign(runs(), std::vector<double>(bins_[run].size()));
    std::vector<double> chances(runs());
    for (std::size_t row = 0, bin = 0; row < anchor.slopes.size(); row += stride) {
      while (row >= bins_[run].start(bin + 1)) ++bin;
      log_mixture_[run][row] = chances_at(anchor.slopes[row], chances);
      for (std::size_t j = 0; j < runs(); ++j) {
        if (chances[j] == 0) continue;
        census.counts[run][j][bin] += weight * chances[j];
        for (std::size_t k = 0; k < j; ++k) products[run][j][k] += weight * chances[j] * chances[k];
      }
    }
  });
  for (const Matrix& product : products) {
    for (std::size_t j = 0; j < runs(); ++j) {
      for (std::size_t k = 0; k < j; ++k) {
        census.stiffness[k][j] = census.stiffness[j][k] -= product[j][k];
        census.stiffness[j][j] += product[j][k];
        census.stiffness[k][k] += product[j][k];
      }
    }
  }
  return census;
}

/// Newton's method. Returns the census at the solution.
Reweighting::Census Reweighting::solve_free_energies(bool all_rows) {
  for (int iteration = 0; iteration < 200; ++iteration) {
    Census census = take_census(all_rows);
    std::vector<double> shortfall(runs());
    for (std::size_t j = 0; j < runs(); ++j) {
      shortfall[j] = std::exp(log_samples_[j]);
      for (const Matrix& counts : census.counts)
        shortfall[j] -= std::reduce(counts[j].begin(), counts[j].end());
    }
    std::vector<double> steps;
    for (const std::vector<double>& row : pseudo_inverse(census.stiffness)) {
      steps.push_back(std::inner_product(row.begin(), row.end(), shortfall.begin(), 0.0));
    }
    double largest = 0;
    for (std::size_t j = 1; j < runs(); ++j) largest = std::max(largest, std::abs(steps[j] - steps[j - 1]));
    if (largest < 1e-6) return census;
    for (std::size_t j = 0; j < runs(); ++j) free_energies_[j] += steps[j] / std::max(1.0, largest);
  }
  throw std::runtime_error("reweighting: the free energies of the runs did not converge");
}

double Reweighting::log_weight(double coupling, std::size_t run, std::size_t row) const {
  return (anchors_[0].coupling - coupling) * (anchors_[run].slopes[row] - origin_) - log_mixture_[run][row];
}

MomentSet<double> Reweighting::moments_at(double coupling, std::size_t run, std::size_t row) const {
  const Anchor& anchor = anchors_[run];
  MomentSet<double> moments = moments_of(anchor.sample->series, row);
  moments[kAction] += (coupling - anchor.coupling) * anchor.slopes[row] / anchor.volume;
  return moments;
}

/// ∂⟨O⟩/∂f_j = −cov(O, p_j), as [moment][j].
Matrix Reweighting::free_energy_derivatives(double coupling, double log_scale) const {
  Matrix derivatives(kMoments, std::vector<double>(runs()));
  double total = 0;
  MomentSet<double> moment_sums{};
  std::vector<double> chance_sums(runs());
  for (std::size_t run = 0; run < runs(); ++run) {
    const std::size_t stride = stride_for_few(anchors_[run]);
    for (std::size_t row = 0; row < anchors_[run].slopes.size(); row += stride) {
      const double weight =
          stride * anchors_[run].row_weight * std::exp(log_weight(coupling, run, row) - log_scale);
      if (weight < 1e-6) continue;
      const MomentSet<double> moments = moments_at(coupling, run, row);
      const double* chances = &few_chances_[run][row / stride * runs()];
      total += weight;
      for (std::size_t j = 0; j < runs(); ++j) chance_sums[j] += weight * chances[j];
      for (int i = 0; i < kMoments; ++i) {
        moment_sums[i] += weight * moments[i];
        for (std::size_t j = 0; j < runs(); ++j) derivatives[i][j] -= weight * moments[i] * chances[j];
      }
    }
  }
  for (int i = 0; i < kMoments; ++i) {
    for (std::size_t j = 0; j < runs(); ++j) {
      derivatives[i][j] = (derivatives[i][j] + moment_sums[i] * chance_sums[j] / total) / total;
    }
  }
  return derivatives;
}

MomentSet<Quantity> Reweighting::means_at(double coupling) const {
  std::vector<double> heaviest(runs(), -INFINITY);
  for (std::size_t run = 0; run < runs(); ++run) {
    for (std::size_t row = 0; row < anchors_[run].slopes.size(); row += stride_for_few(anchors_[run])) {
      heaviest[run] = std::max(heaviest[run], log_weight(coupling, run, row));
    }
  }
  const double log_scale = std::ranges::max(heaviest);

  Quantity total;
  MomentSet<Quantity> means;
  for (std::size_t run = 0; run < runs(); ++run) {
    if (heaviest[run] < log_scale - 40) continue;
    const Bins& bins = bins_[run];
    const auto rows = std::ssize(anchors_[run].slopes);
    Matrix sums(kMoments + 1, std::vector<double>(bins.size()));
    parallel_for(static_cast<Index>(bins.size()), rows, [&](Index bin) {
      std::array<double, kMoments + 1> sum{};
      for (std::size_t row = bins.start(bin); row < bins.start(bin + 1); ++row) {
        const double weight = std::exp(log_weight(coupling, run, row) - log_scale);
        const MomentSet<double> moments = moments_at(coupling, run, row);
        for (int i = 0; i < kMoments; ++i) sum[i] += weight * moments[i];
        sum.back() += weight;
      }
      for (std::size_t i = 0; i < sum.size(); ++i) sums[i][bin] = sum[i];
    });
    const double samples = anchors_[run].row_weight * rows;
    total.add(bins.mean(std::move(sums.back())), samples);
    for (int i = 0; i < kMoments; ++i) means[i].add(bins.mean(std::move(sums[i])), samples);
  }

  for (Quantity& mean : means) mean = mean / total;
  if (runs() == 1) return means;
  const Matrix derivatives = free_energy_derivatives(coupling, log_scale);
  for (int i = 0; i < kMoments; ++i) {
    for (std::size_t j = 0; j < runs(); ++j) means[i].add(fluctuations_[j], derivatives[i][j]);
  }
  return means;
}

std::vector<Reweighting> join_overlapping(std::vector<Anchor> anchors) {
  std::ranges::sort(anchors, {}, &Anchor::coupling);
  std::vector<Reweighting> joined;
  std::vector<Anchor> group;
  for (Anchor& anchor : anchors) {
    if (!anchor.is_usable()) continue;
    if (!group.empty() && group.back().highest < anchor.lowest) joined.emplace_back(std::exchange(group, {}));
    group.push_back(std::move(anchor));
  }
  if (!group.empty()) joined.emplace_back(std::move(group));
  return joined;
}

}  // namespace leapfield
