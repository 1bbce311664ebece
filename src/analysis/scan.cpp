// A scan over one coupling and several lattice sizes: reweighted curves, their peaks and their crossings.
#include "analysis/scan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/coupling.hpp"
#include "analysis/scan_curves.hpp"
#include "input/input.hpp"
#include "lattice/input_error.hpp"

namespace leapfield {
namespace {

bool can_reweight(const Samples& sample, const std::string& key) {
  const std::vector<std::string> keys = reweightable_keys(sample.physics.action);
  return std::ranges::find(keys, key) != keys.end();
}

/// Whether they differ at most in the key and in the scale of the lattice.
bool in_one_scan(const Physics& a, const Physics& b, const std::string& key) {
  const auto in_proportion = [&](Index first, Index second) {
    return first * b.size[0] == second * a.size[0];
  };
  return std::ranges::equal(a.size, b.size, in_proportion) &&
         with_coupling(a.action, key, 0) == with_coupling(b.action, key, 0);
}

/// Sets of indices into `samples`, each in order of size.
std::vector<std::vector<std::size_t>> families(std::span<const Samples> samples, const std::string& key) {
  std::vector<std::vector<std::size_t>> found;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!can_reweight(samples[i], key)) continue;
    auto family = std::ranges::find_if(found, [&](const std::vector<std::size_t>& members) {
      return in_one_scan(samples[members[0]].physics, samples[i].physics, key);
    });
    if (family == found.end()) family = found.emplace(family);
    const auto place = [&](std::size_t j) {
      return std::pair(samples[j].physics.size[0], coupling_of(samples[j].physics.action, key));
    };
    family->insert(std::ranges::upper_bound(*family, place(i), {}, place), i);
  }
  return found;
}

std::string choose_key(std::span<const Samples> samples, const std::string& asked) {
  const std::vector<std::string> keys = reweightable_keys(samples.front().physics.action);
  if (!asked.empty()) {
    if (families(samples, asked).empty()) {
      throw InputError(fmt::format("--reweight: these runs cannot be reweighted in {}; choose from {}", asked,
                                   fmt::join(keys, ", ")));
    }
    return asked;
  }
  for (const std::string& key : keys) {
    for (const std::vector<std::size_t>& family : families(samples, key)) {
      const ActionSettings& first = samples[family.front()].physics.action;
      if (std::ranges::any_of(family, [&](std::size_t i) { return samples[i].physics.action != first; }))
        return key;
    }
  }
  return keys.front();
}

ScanPoint simulated_point(const Samples& sample, Estimates estimates, const std::string& key) {
  Estimate ratio = named(estimates, "xi");
  ratio.value /= sample.physics.size[0];
  ratio.error /= sample.physics.size[0];
  estimates.push_back({kLengthRatio, ratio});
  return {coupling_of(sample.physics.action, key), std::move(estimates)};
}

std::string overlap_of(const ScanCurves& curves) {
  std::vector<std::string> stretches;
  for (const std::vector<ScanPoint>& curve : curves.curves()) {
    stretches.push_back(fmt::format("from {:.6g} to {:.6g}", curve.front().coupling, curve.back().coupling));
  }
  if (stretches.empty()) return "are too short to be reweighted";
  return fmt::format("reach {}", fmt::join(stretches, " and "));
}

void add_crossings(const ScanCurves& smaller, const ScanCurves& larger, Scan& scan) {
  for (const std::string observable : {"u4", kLengthRatio}) {
    if (std::optional<Crossing> crossing = find_crossing(smaller, larger, observable)) {
      scan.crossings.push_back(std::move(*crossing));
    } else if (observable == "u4") {
      scan.warnings.push_back(fmt::format(
          "u4 has no clear crossing where both lattices can be reweighted: the runs on {} {}, and those on "
          "{} {}.",
          size_name(smaller.size()), overlap_of(smaller), size_name(larger.size()), overlap_of(larger)));
    }
  }
}

Scan analyse_family(std::span<const Samples> samples, std::span<const EnsembleResult> results,
                    std::span<const std::size_t> family, const ScanRequest& request) {
  Scan scan{request.key, samples[family.front()].physics.action};
  std::optional<ScanCurves> previous;
  while (!family.empty()) {
    SizeScan& result = scan.sizes.emplace_back(SizeScan{samples[family.front()].physics.size});
    std::vector<const Samples*> runs;
    for (; !family.empty() && samples[family.front()].physics.size == result.size;
         family = family.subspan(1)) {
      runs.push_back(&samples[family.front()]);
      result.simulated.push_back(
          simulated_point(*runs.back(), results[family.front()].observables, scan.key));
    }

    ScanCurves curves(runs, scan.key);
    result.curves = curves.curves();
    result.peak = find_peak(curves);
    for (const double coupling : request.couplings) {
      result.requested.push_back({coupling, estimate_all(curves.observables_at(coupling))});
      if (!result.requested.back().observables.empty()) continue;
      scan.warnings.push_back(
          fmt::format("{} = {} is outside the overlap: the runs on {} {}. Add a run nearer to it.", scan.key,
                      coupling, size_name(result.size), overlap_of(curves)));
      result.requested.back().refusal = scan.warnings.back();
    }
    if (previous) add_crossings(*previous, curves, scan);
    previous = std::move(curves);
  }
  return scan;
}

void refuse_unreached(const std::vector<Scan>& scans, std::size_t request) {
  for (const Scan& scan : scans) {
    for (const SizeScan& size : scan.sizes) {
      if (size.requested[request].refusal.empty()) return;
    }
  }
  throw InputError("--at: " + scans.front().sizes.front().requested[request].refusal);
}

}  // namespace

std::string Scan::title() const {
  std::vector<std::string> words = action_words(action);
  std::erase_if(words, [&](const std::string& word) { return word.starts_with(key + "="); });
  return fmt::format("Scan over {}: {}", key, fmt::join(words, " "));
}

const Crossing* Scan::critical_point() const {
  const auto found = std::ranges::find_if(crossings, [&](const Crossing& crossing) {
    return crossing.observable == "u4" && crossing.larger == sizes.back().size;
  });
  return found == crossings.end() ? nullptr : &*found;
}

std::vector<Scan> analyse_scans(std::span<const Samples> samples, std::span<const EnsembleResult> results,
                                const ScanRequest& request) {
  const ScanRequest resolved{choose_key(samples, request.key), request.couplings};
  const bool asked = !request.key.empty() || !request.couplings.empty();
  std::vector<Scan> scans;
  for (const std::vector<std::size_t>& family : families(samples, resolved.key)) {
    if (asked || family.size() > 1) scans.push_back(analyse_family(samples, results, family, resolved));
  }
  for (std::size_t i = 0; i < request.couplings.size(); ++i) refuse_unreached(scans, i);
  return scans;
}

}  // namespace leapfield
