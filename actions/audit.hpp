// Checks of a user's model. A slip in one would otherwise give wrong numbers and no error.
#pragma once

#include <span>

#include "actions/model.hpp"

namespace leapfield {

/// Completes "a name ...". Such a name suits TOML, JSON and HDF5 alike.
inline constexpr const char* kPlainNameRule =
    "of lower-case letters, digits and underscores, with a letter first.";
bool is_plain_name(const std::string& name);

/// Throws InputError unless an input can name `model` and its keys beside these others.
void audit_names(const Model& model, std::span<const Model> built_in, std::span<const Model> added);

/// Throws InputError unless z is fit, V is what its `Argument` claims, and exp(−S) has a finite integral.
/// V is probed at 0 and at ± the powers of two, so this finds slips and proves nothing.
void audit_action(const Action& action, const std::string& model);

}  // namespace leapfield
