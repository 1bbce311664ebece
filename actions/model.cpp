#include "actions/model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "actions/audit.hpp"
#include "actions/potentials/built_in.hpp"
#include "lattice/input_error.hpp"

namespace leapfield {
namespace {

const std::vector<Model>& built_in_models() {
  static const std::vector<Model> built_in{phi4_model(24), phi4_model(4), phi4_hopping_model(),
                                           polynomial_model(), sine_gordon_model()};
  return built_in;
}

std::vector<Model>& known_models() {
  static std::vector<Model> known = built_in_models();
  return known;
}

std::string title(const Model& model) {
  return model.convention.empty() ? model.name
                                  : fmt::format("{} in the \"{}\" convention", model.name, model.convention);
}

void check_parameters(const Model& model, const ActionSettings& settings) {
  std::vector<std::string> keys;
  keys.reserve(model.parameters.size());
  for (const Parameter& parameter : model.parameters) keys.push_back(parameter.name);
  for (const auto& [key, values] : settings.parameters) {
    if (std::ranges::find(keys, key) != keys.end()) continue;
    throw InputError(fmt::format("action.{} is not a key of {}, which takes {}. Remove it.", key,
                                 title(model), fmt::join(keys, ", ")));
  }
  for (const Parameter& parameter : model.parameters) {
    const auto given = settings.parameters.find(parameter.name);
    if (given == settings.parameters.end()) {
      throw InputError(
          fmt::format("action.{} is missing: {} needs {}.", parameter.name, title(model), parameter.help));
    }
    const std::vector<double>& values = given->second;
    if (!std::ranges::all_of(values, [](double x) { return std::isfinite(x); }) ||
        (!parameter.is_list && values.size() != 1)) {
      throw InputError(fmt::format("action.{} must be {}.", parameter.name,
                                   parameter.is_list ? "a list of finite numbers" : "one finite number"));
    }
  }
}

std::string value_of(const Parameter& parameter, const ActionSettings& settings) {
  const std::vector<double>& values = settings.parameters.at(parameter.name);
  if (parameter.is_list) return fmt::format("[{}]", fmt::join(values, ", "));
  return values[0] < 0 ? fmt::format("({})", values[0]) : fmt::format("{}", values[0]);
}

/// The model's density with each word that is a key replaced by its value.
std::string formula_of(const Model& model, const ActionSettings& settings) {
  const auto is_in_word = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  std::string formula;
  for (auto begin = model.density.begin(); begin != model.density.end();) {
    const auto end = std::max(begin + 1, std::find_if_not(begin, model.density.end(), is_in_word));
    const std::string piece(begin, end);
    const auto key = std::ranges::find(model.parameters, piece, &Parameter::name);
    formula += key == model.parameters.end() ? piece : value_of(*key, settings);
    begin = end;
  }
  if (settings.source == 0) return formula;
  return fmt::format("{} {} {} φ_0", formula, settings.source > 0 ? "−" : "+", std::abs(settings.source));
}

}  // namespace

void require_normalisable(bool holds, const std::string& key, const std::string& fix) {
  if (!holds)
    throw InputError(fmt::format("action.{} gives an exp(−S) that cannot be normalised. {}", key, fix));
}

void require_kinetic(double value, const std::string& key) {
  if (value < 0)
    throw InputError(
        fmt::format("action.{} = {} makes the gradient term negative. Make it 0 or more.", key, value));
}

const std::vector<Model>& models() { return known_models(); }

void add_model(Model model) { known_models().push_back(std::move(model)); }

void audit_models() {
  const std::span<const Model> added = std::span(models()).subspan(built_in_models().size());
  for (std::size_t i = 0; i < added.size(); ++i) audit_names(added[i], built_in_models(), added.first(i));
}

const Model& find_model(const std::string& name, const std::string& convention) {
  std::set<std::string> names;
  std::vector<std::string> conventions;
  for (const Model& model : models()) {
    if (model.name == name && model.convention == convention) return model;
    names.insert(model.name);
    if (model.name == name) conventions.push_back(model.convention);
  }
  if (conventions.empty()) {
    throw InputError(fmt::format("action.model = \"{}\" is unknown. Use one of \"{}\".", name,
                                 fmt::join(names, "\", \"")));
  }
  if (conventions.front().empty())
    throw InputError(fmt::format("action.convention: {} has none. Remove the key.", name));
  const std::string fault =
      convention.empty() ? "is missing, and papers differ" : fmt::format("= \"{}\" is unknown", convention);
  throw InputError(
      fmt::format("action.convention {}. Use one of \"{}\".", fault, fmt::join(conventions, "\", \"")));
}

Action make_action(const ActionSettings& settings, int dimensions) {
  const Model& model = find_model(settings.model, settings.convention);
  check_parameters(model, settings);
  Action action = model.make(settings, dimensions);
  if (settings.components != 1 && !action.potential->is_radial()) {
    throw InputError(fmt::format("action.components = {}, but {} has one component. Remove the key.",
                                 settings.components, model.name));
  }
  action.components = settings.components;
  action.source = settings.source;
  action.formula = formula_of(model, settings);
  const bool is_added = std::ranges::count(built_in_models(), model.name, &Model::name) == 0;
  if (is_added) audit_action(action, model.name);
  return action;
}

}  // namespace leapfield
