#include "run/resources.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <limits>

#include "lattice/process_grid.hpp"
#include "storage/history.hpp"
#include "tuning/chain.hpp"

namespace leapfield {
namespace {

namespace fs = std::filesystem;

/// Libraries and buffers.
constexpr double kFixedBytes = 60e6;

/// The grid is fixed before the warm-up chooses a mass matrix, and a solve is by far the harder to share.
ForceKind force_kind(const Input& input) {
  return input.request.mass_matrix == MassMatrix::identity ? ForceKind::stencil : ForceKind::solve;
}

}  // namespace

double memory_per_rank(const Input& input, ProcessGrid grid) {
  const Block block(input.size, grid, 0);
  const double sites =
      static_cast<double>(block.volume) + halo_traffic(input.size, grid).bytes / sizeof(double);
  const double solver =
      force_kind(input) == ForceKind::solve ? solver_bytes(input.size, grid, input.action.components) : 0;
  return kFixedBytes + solver + chain_bytes_per_value(input.request) * input.action.components * sites;
}

double node_memory() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::")) continue;
    fs::path folder = "/sys/fs/cgroup";
    for (const fs::path& part : fs::path(line.substr(3))) {
      folder /= part.relative_path();
      if (double limit = 0; std::ifstream(folder / "memory.max") >> limit) bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

double disk_needed(const Input& input) {
  const RunSettings& run = input.run;
  const double field = static_cast<double>(volume_of(input.size)) * input.action.components;
  const Index saved = run.save_every == 0 ? 0 : run.trajectories / run.save_every;
  const auto rows = static_cast<double>(run.trajectories + input.request.warmup.value_or(1000));
  const double row = static_cast<double>(kColumns.size()) - 1 + input.action.components;
  return sizeof(double) * (static_cast<double>(saved + 3) * (field + 2) + 2 * rows * row);
}

double disk_available(fs::path path) {
  std::error_code error;
  for (path = fs::absolute(path); !fs::exists(path, error) && path.has_relative_path();)
    path = path.parent_path();
  return static_cast<double>(fs::space(path, error).available);
}

ProcessGrid grid_for(const Input& input, int ranks) {
  return choose_grid(input.size, ranks, force_kind(input));
}

double force_time(const Input& input, int ranks) {
  const ForceKind kind = force_kind(input);
  const std::optional<ProcessGrid> grid = best_grid(input.size, ranks, kind);
  return grid ? modelled_force_time(input.size, *grid, kind) : std::numeric_limits<double>::infinity();
}

std::optional<std::string> grid_advice(const Input& input, int ranks) {
  const ProcessGrid asked = grid_for(input, ranks);
  const double time = force_time(input, ranks);
  // The fewest ranks that are about as fast as the fastest count up to a little above this one: 128 for 127.
  std::vector<double> times;
  for (int count = 1; count <= ranks + ranks / 16; ++count) times.push_back(force_time(input, count));
  const double least = std::ranges::min(times);
  const auto fewest = std::ranges::find_if(times, [&](double other) { return other <= 1.02 * least; });
  const auto better = static_cast<int>(fewest - times.begin()) + 1;
  const double core_hours = *fewest * better / (time * ranks);
  if (core_hours > 0.8) return {};
  const ProcessGrid grid = grid_for(input, better);
  return fmt::format(
      "{} ranks ({}×{}) suit a {} lattice badly. By the cost model, {} ({}×{}) would take {:.2g} times as "
      "long "
      "and {:.2g} times the core hours.",
      ranks, asked[0], asked[1], size_name(input.size), better, grid[0], grid[1], *fewest / time, core_hours);
}

std::string readable_bytes(double bytes) {
  constexpr std::array kUnits{"B", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, kUnits[unit]);
}

}  // namespace leapfield
