#include "run/identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include "input/keys.hpp"

namespace leapfield {

std::optional<Change> first_change(const Input& stored, const Input& input) {
  for (const Key& key : all_keys()) {
    if (key.may_change || (key.name == "run.seed" && !input.run.seed)) continue;
    const auto text_of = [&](const Input& one) {
      const std::optional<Value> value = key.write(one);
      return value ? to_toml(*value) : "left out";
    };
    if (text_of(input) != text_of(stored)) return Change{key.name, text_of(stored), text_of(input)};
  }
  return {};
}

RandomKey random_key(const Input& input, const std::string& start) {
  const ActionSettings& action = input.action;
  std::string text =
      fmt::format("{} {} {} {} {} {} {} {}", input.run.seed.value(), input.run.replica, start,
                  size_name(input.size), action.model, action.convention, action.components, action.source);
  for (const auto& [name, values] : action.parameters)
    text += fmt::format(" {}={}", name, fmt::join(values, ","));
  return XXH3_64bits(text.data(), text.size());
}

}  // namespace leapfield
