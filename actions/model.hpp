// The models that an input can name, and how its [action] table becomes an Action.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "actions/action.hpp"

namespace leapfield {

/// The [action] table.
struct ActionSettings {
  std::string model;
  std::string convention;  ///< empty for a model that has only one
  /// The model's own keys. A number is a list of one.
  std::map<std::string, std::vector<double>> parameters;
  int components = 1;
  double source = 0;

  double number(const std::string& key) const { return parameters.at(key).front(); }
  bool operator==(const ActionSettings&) const = default;
};

/// A key of a model. All are required, and finite.
struct Parameter {
  std::string name;
  std::string help;
  bool is_list = false;
};

/// One way of writing an action. Models with several conventions have an entry for each.
struct Model {
  std::string name;
  std::string convention;
  std::string density;  ///< the action density in terms of the keys
  std::vector<Parameter> parameters;
  /// Gives z and V for a lattice of this many dimensions. Throws InputError if exp(−S) has no finite
  /// integral.
  std::function<Action(const ActionSettings&, int dimensions)> make;
};

/// For a model's `make`: unless `holds`, throws InputError with the key and the fix.
void require_normalisable(bool holds, const std::string& key, const std::string& fix);
/// For a model's `make`: throws InputError if the key that sets z is negative.
void require_kinetic(double value, const std::string& key);

const std::vector<Model>& models();
/// Makes a model of one's own known to inputs. Call it before `run_program`.
void add_model(Model model);
/// Throws InputError if the name of an added model, or of one of its keys, is unfit or taken.
void audit_models();

/// The model of that name and convention. Throws InputError, naming the choices, if there is none.
const Model& find_model(const std::string& name, const std::string& convention);

/// Throws InputError, naming the key and the fix, if a key is missing, foreign or unfit.
Action make_action(const ActionSettings& settings, int dimensions);

}  // namespace leapfield
