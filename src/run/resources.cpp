#include "run/resources.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <limits>

#include "lattice/input_error.hpp"
#include "lattice/process_grid.hpp"
#include "storage/history.hpp"
#include "tuning/chain.hpp"

namespace leapfield {
namespace {

namespace fs = std::filesystem;

/// Libraries and buffers.
constexpr double kFixedBytes = 60e6;

}  // namespace

double memory_per_rank(const Input& input, ProcessGrid grid) {
  const Block block(input.size, grid, 0);
  const double sites =
      static_cast<double>(block.volume) + halo_traffic(input.size, grid).bytes / sizeof(double);
  return kFixedBytes + chain_bytes_per_value(input.request) * input.action.components * sites;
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

std::optional<ProcessGrid> fitting_grid(const LatticeSize& size, int ranks) {
  try {
    return choose_grid(size, ranks);
  } catch (const InputError&) {
    return {};
  }
}

std::optional<std::string> grid_advice(const LatticeSize& size, int ranks) {
  const double time = modelled_force_time(size, choose_grid(size, ranks));
  const auto time_on = [&](int count) {
    const std::optional<ProcessGrid> grid = fitting_grid(size, count);
    return grid ? modelled_force_time(size, *grid) : std::numeric_limits<double>::infinity();
  };
  // The fewest ranks that are about as fast as the fastest count up to this one.
  std::vector<double> times;
  for (int count = 1; count <= ranks; ++count) times.push_back(time_on(count));
  const double least = std::ranges::min(times);
  const auto fewest = std::ranges::find_if(times, [&](double other) { return other <= 1.02 * least; });
  const auto better = static_cast<int>(fewest - times.begin()) + 1;
  if (*fewest * better > 0.8 * time * ranks) return {};
  const ProcessGrid grid = choose_grid(size, better);
  return fmt::format(
      "{} ranks suit a {} lattice badly. By the cost model, {} ({}×{}) would take {:.2f} times as long and "
      "{:.2g} times the core hours.",
      ranks, size_name(size), better, grid[0], grid[1], *fewest / time, *fewest * better / (time * ranks));
}

std::string readable_bytes(double bytes) {
  constexpr std::array kUnits{"B", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, kUnits[unit]);
}

}  // namespace leapfield
