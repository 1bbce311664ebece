// Every key of an input. Parsing, the stored input and the reference page all come from this list.
#pragma once

#include "input/codec.hpp"
#include "input/input.hpp"
#include "input/settings.hpp"

namespace leapfield {

struct Key {
  std::string name;  ///< dotted, in lower case
  std::string expects;
  std::string help;
  /// Returns whether the value is fit.
  std::function<bool(const Value&, Input&)> read;
  /// Gives nothing for a key that is left out.
  std::function<std::optional<Value>(const Input&)> write;
  bool is_required = false;
  bool is_list = false;
  bool may_change = false;  ///< when a run is resumed

  std::string table() const { return name.substr(0, name.find('.')); }
  bool can_scan() const { return table() == "lattice" || table() == "action"; }
};

/// In the order of a tidy input, with the keys of every model.
const std::vector<Key>& all_keys();

/// Reads the key's value into `input`, if it is given. Throws InputError if it is unfit.
void apply(const Key& key, const Settings& settings, Input& input);

/// The tables of docs/input.md, in Markdown.
std::string key_reference();

}  // namespace leapfield
