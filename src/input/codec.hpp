// The types that a key can have: how each is described, read and written.
#pragma once

#include <functional>
#include <string_view>

#include "input/value.hpp"
#include "sampler/recipe.hpp"

namespace leapfield {

inline constexpr Index kMaxListLength = 100;

template <class T>
struct Codec {
  std::string expects;                                  ///< completes "must be ..."
  std::function<std::optional<T>(const Value&)> read;   ///< gives nothing for an unfit value
  std::function<std::optional<Value>(const T&)> write;  ///< gives nothing for a key that is left out
};

Codec<Index> integer(Index least, Index most);
/// A finite real for which `fits` holds.
Codec<double> real(const std::string& expects = "a number", bool (*fits)(double) = nullptr);
Codec<bool> boolean();
Codec<double> duration();
Codec<std::string> path(const std::string& expects);
/// One of `words` in any letter case, read as its position.
Codec<Index> one_of(const std::vector<std::string_view>& words);
Codec<std::vector<Index>> extents();
/// A list of reals, or else one real as a list of one.
Codec<std::vector<double>> reals(bool is_list);

/// The same values, held in another type.
template <class T>
Codec<T> as(const Codec<Index>& codec) {
  const auto read = [read = codec.read](const Value& value) -> std::optional<T> {
    if (const std::optional<Index> number = read(value)) return static_cast<T>(*number);
    return {};
  };
  return {codec.expects, read,
          [write = codec.write](const T& held) { return write(static_cast<Index>(held)); }};
}

template <class Choice>
Codec<Choice> choice() {
  constexpr auto kWords = names(Choice{});
  return as<Choice>(one_of({kWords.begin(), kWords.end()}));
}

/// Empty when the key is left out or, if `has_auto`, when it is "auto".
template <class T>
Codec<std::optional<T>> optionally(const Codec<T>& codec, bool has_auto = false) {
  const auto read = [read = codec.read, has_auto](const Value& value) -> std::optional<std::optional<T>> {
    if (has_auto && value.word() == "auto") return std::make_optional(std::optional<T>());
    if (std::optional<T> held = read(value)) return std::make_optional(held);
    return {};
  };
  const auto write = [write = codec.write, has_auto](const std::optional<T>& held) -> std::optional<Value> {
    if (held) return write(*held);
    if (has_auto) return Value{"auto"};
    return {};
  };
  return {codec.expects + (has_auto ? ", or \"auto\"" : ""), read, write};
}

template <class T>
Codec<std::optional<T>> automatic(const Codec<T>& codec) {
  return optionally(codec, true);
}

}  // namespace leapfield
