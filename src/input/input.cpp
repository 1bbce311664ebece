#include "input/input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "input/hints.hpp"
#include "input/keys.hpp"
#include "input/scan.hpp"
#include "lattice/input_error.hpp"

namespace leapfield {
namespace {

void refuse_unknown_keys(const Settings& settings) {
  std::vector<std::string> names;
  for (const Key& key : all_keys()) names.push_back(key.name);
  for (const auto& [name, setting] : settings) {
    if (std::ranges::find(names, name) != names.end()) continue;
    throw InputError(fmt::format("{}: unknown key {}. The nearest is {}; `leapfield keys` lists them all.",
                                 setting.where, excerpt(name), nearest_key(name, names)));
  }
}

void refuse_missing_keys(const Settings& settings, const std::string& name) {
  for (const Key& key : all_keys()) {
    if (!key.is_required || settings.contains(key.name)) continue;
    throw InputError(fmt::format("{}: {} is missing. Add it under [{}], as {}.", name, key.name, key.table(),
                                 key.expects));
  }
}

Input resolve(const Settings& settings) {
  Input input;
  for (const Key& key : all_keys()) apply(key, settings, input);
  return input;
}

Study make_study(const std::filesystem::path& file, Settings settings,
                 const std::vector<std::string>& overrides) {
  for (const std::string& assignment : overrides) override_setting(settings, assignment);
  refuse_unknown_keys(settings);
  refuse_missing_keys(settings, file.string());
  Study study;
  for_each_point(settings, [&](const Settings& point, const std::string& name) {
    Input input = resolve(point);
    try {
      check_request(input.request, make_action(input));
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("{}{}: {}", file.string(), name.empty() ? "" : ", at " + name, error.what()));
    }
    study.is_scan = !name.empty();
    study.output = input.run.output.value_or(file.stem().string() + (file.has_extension() ? "" : ".run"));
    input.run.output = (study.is_scan ? study.output / name : study.output).string();
    study.points.push_back(input);
  });
  return study;
}

}  // namespace

Study read_study(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  return make_study(file, read_settings(file), overrides);
}

Input read_input(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  Settings settings = read_settings(file);
  settings.try_emplace("run.trajectories", Setting{{Index{0}}});
  settings.erase("run.replicas");
  const Study study = make_study(file, settings, overrides);
  if (study.points.size() > 1) {
    throw InputError(
        fmt::format("{} is a scan of {} points, and this command takes one. Give each scanned key a single "
                    "value, in the file or with --set.",
                    file.string(), study.points.size()));
  }
  return study.points.front();
}

std::string to_toml(const Input& input) {
  std::string text;
  std::string table;
  for (const Key& key : all_keys()) {
    const std::optional<Value> value = key.write(input);
    if (!value) continue;
    if (key.table() != table) text += fmt::format("{}[{}]\n", table.empty() ? "" : "\n", key.table());
    table = key.table();
    text += fmt::format("{} = {}\n", key.name.substr(table.size() + 1), to_toml(*value));
  }
  return text;
}

Input input_from_toml(const std::string& text, const std::string& name) {
  const Settings settings = parse_settings(text, name);
  refuse_missing_keys(settings, name);
  Input input = resolve(settings);
  refuse_unknown_keys(settings);
  return input;
}

Recipe recipe_from_toml(const std::string& text, const std::string& name) {
  const Request request = resolve(parse_settings(text, name)).request;
  Recipe recipe{.jitter = request.jitter,
                .nuts = request.nuts,
                .max_depth = request.max_depth,
                .precision = request.precision};
  const auto take = [](auto& member, const auto& given) { member = given.value_or(member); };
  take(recipe.mass_matrix, request.mass_matrix);
  take(recipe.fourier_mass2, request.fourier_mass2);
  take(recipe.splitting, request.splitting);
  take(recipe.zero_mode, request.zero_mode);
  take(recipe.integrator, request.integrator);
  take(recipe.step_size, request.step_size);
  take(recipe.length, request.length);
  take(recipe.cluster_updates, request.cluster_updates);
  take(recipe.local_sweeps, request.local_sweeps);
  take(recipe.reflection, request.reflection);
  return recipe;
}

Action make_action(const Input& input) {
  return make_action(input.action, static_cast<int>(input.size.size()));
}

std::string size_name(const LatticeSize& size) { return fmt::format("{}", fmt::join(size, "x")); }

}  // namespace leapfield
