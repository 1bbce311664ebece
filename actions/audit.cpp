#include "actions/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "lattice/input_error.hpp"

namespace leapfield {
namespace {

// Well beyond the scales that a field may have.
constexpr double kSmallest = 0x1p-40;
constexpr double kLargest = 0x1p55;

void require(bool holds, const std::string& model, const std::string& fault) {
  if (!holds) throw InputError(fmt::format("the model \"{}\" {}", model, fault));
}

/// For two values of an action density. A difference that is not a number comes from an overflow.
bool differ(double a, double b) { return std::abs(a - b) > 1e-6 * (1 + std::abs(a)); }

void audit_claims(Action action, const std::string& model) {
  action.source = 0;
  const std::optional<Potential::LinearSlope> line = action.potential->linear_slope();
  for (double phi = kSmallest; phi <= kLargest; phi *= 2) {
    const UniformPoint point = at_uniform_field(action, phi);
    require(!action.potential->is_even() || !differ(point.value, at_uniform_field(action, -phi).value), model,
            fmt::format("has V(−φ) ≠ V(φ) at φ = {:g}. Use Argument::field.", phi));
    require(!line || !differ(phi * point.slope, phi * phi * (line->constant + line->factor * phi * phi)),
            model, "has a V that is not of second degree in φ². Use Argument::square.");
  }
}

/// Along one direction from φ = 0, V must be finite until it is a wall, or else end up rising so that
/// exp(−V) falls faster than 1/φ.
void audit_growth(const Action& action, double direction, const std::string& model) {
  constexpr double kWall = 1e30;
  double highest = -std::numeric_limits<double>::infinity();
  bool rises = false;
  for (double phi = 0; std::abs(phi) <= kLargest; phi = phi == 0 ? direction * kSmallest : 2 * phi) {
    const UniformPoint point = at_uniform_field(action, phi);
    if (phi != 0 && point.value > kWall) return;
    rises = point.value > highest + std::numbers::ln2;
    if (phi != 0 && point.value < -kWall) break;
    require(
        std::isfinite(point.value) && std::isfinite(point.slope), model,
        fmt::format("has no finite V and V′ at φ = {:g}. Keep divisors, and the arguments of log and sqrt, "
                    "above 0.",
                    phi));
    highest = std::max(highest, point.value);
  }
  require(
      rises, model,
      fmt::format("gives an exp(−S) that cannot be normalised with these keys: V does not rise as φ → {}∞.",
                  direction > 0 ? "" : "−"));
}

}  // namespace

bool is_plain_name(const std::string& name) {
  return !name.empty() && name[0] >= 'a' && name[0] <= 'z' &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

void audit_names(const Model& model, std::span<const Model> built_in, std::span<const Model> added) {
  require(is_plain_name(model.name), model.name, fmt::format("needs a name {}", kPlainNameRule));
  // Not even a new convention may share a built-in name, by which reweighting knows the form of an action.
  const auto clashes = [&](const Model& other) {
    return other.name == model.name &&
           (other.convention == model.convention || other.convention.empty() || model.convention.empty());
  };
  require(std::ranges::count(built_in, model.name, &Model::name) == 0 && std::ranges::none_of(added, clashes),
          model.name, "exists already. Give it another name.");

  constexpr std::array kCommonKeys{"model", "convention", "components", "source"};
  for (const Parameter& key : model.parameters) {
    require(is_plain_name(key.name), model.name,
            fmt::format("needs for its key {} a name {}", key.name, kPlainNameRule));
    const auto differs_in_kind = [&](const Model& other) {
      const auto namesake = std::ranges::find(other.parameters, key.name, &Parameter::name);
      return namesake != other.parameters.end() && namesake->is_list != key.is_list;
    };
    require(std::ranges::count(kCommonKeys, key.name) == 0 &&
                std::ranges::none_of(built_in, differs_in_kind) &&
                std::ranges::none_of(added, differs_in_kind),
            model.name,
            fmt::format("has a key {}, which is taken for another kind of value. Rename it.", key.name));
  }
}

void audit_action(const Action& action, const std::string& model) {
  require(std::isfinite(action.kinetic) && action.kinetic >= 0, model,
          fmt::format("gives the gradient term the weight {}. It must be 0 or more.", action.kinetic));
  for (const double direction : {1, -1}) audit_growth(action, direction, model);
  audit_claims(action, model);
}

}  // namespace leapfield
