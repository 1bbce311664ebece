// The reference page of the keys.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "input/keys.hpp"

namespace leapfield {
namespace {

std::string default_of(const Key& key) {
  if (key.is_required) return "needed";
  const std::optional<Value> value = key.write(Input());
  return value ? '`' + to_toml(*value) + '`' : "";
}

std::string model_table() {
  std::string page =
      "\n### Keys of each model\n\n| model | convention | action density | keys |\n|---|---|---|---|\n";
  for (const Model& model : models()) {
    std::vector<std::string> keys;
    keys.reserve(model.parameters.size());
    for (const Parameter& key : model.parameters) keys.push_back(fmt::format("`{}`: {}", key.name, key.help));
    page += fmt::format("| {} | {} | {} | {} |\n", model.name, model.convention, model.density,
                        fmt::join(keys, "<br>"));
  }
  return page;
}

}  // namespace

std::string key_reference() {
  std::string page;
  std::string table;
  for (const Key& key : all_keys()) {
    if (key.help.empty()) continue;  // A model's own key means something else in each.
    if (key.table() != table) {
      if (table == "action") page += model_table();
      table = key.table();
      page += fmt::format("\n### [{}]\n\n| key | default | value | meaning |\n|---|---|---|---|\n", table);
    }
    page += fmt::format("| `{}` | {} | {} | {}{} |\n", key.name.substr(table.size() + 1), default_of(key),
                        key.expects, key.help, key.may_change ? " May change on resume." : "");
  }
  return page;
}

}  // namespace leapfield
