// What an input asks for, with every default filled in.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "actions/model.hpp"
#include "lattice/block.hpp"
#include "tuning/request.hpp"

namespace leapfield {

/// The [run] table, but for run.warmup. Durations are in seconds.
struct RunSettings {
  Index trajectories = 0;
  std::optional<Index> seed;  ///< always there in a stored input
  Index replica = 1;
  std::optional<Index> replicas;  ///< never there in a point of a study
  std::string start = "cold";     ///< "cold", "hot" or a path
  Index save_every = 10;
  double checkpoint_interval = 600;
  std::optional<double> walltime;
  std::optional<std::string> output;

  bool starts_from_file() const { return start != "cold" && start != "hot"; }

  bool operator==(const RunSettings&) const = default;
};

/// The input of one run.
struct Input {
  LatticeSize size;
  ActionSettings action;
  Request request;
  RunSettings run;

  bool operator==(const Input&) const = default;
};

/// The runs that an input file asks for: one, or the points of a scan. Each has its own run.output.
struct Study {
  std::filesystem::path output;
  std::vector<Input> points;
  bool is_scan = false;  ///< whether the points lie in folders under `output`
};

/// Reads and validates a file, after applying each KEY=VALUE of `overrides`. Throws InputError.
Study read_study(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});
/// As `read_study`, for commands that make no run: refuses a scan, and does without run.trajectories.
Input read_input(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

/// The input as a file would give it, with every key.
std::string to_toml(const Input& input);
/// The inverse of `to_toml`. `name` stands for the text in messages.
Input input_from_toml(const std::string& text, const std::string& name);
Recipe recipe_from_toml(const std::string& text, const std::string& name);

Action make_action(const Input& input);

/// As in "16x8x8".
std::string size_name(const LatticeSize& size);

}  // namespace leapfield
