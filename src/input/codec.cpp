#include "input/codec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "input/duration.hpp"
#include "input/settings.hpp"
#include "lattice/block.hpp"

namespace leapfield {
namespace {

template <class T>
std::optional<Value> plain(const T& held) {
  return Value{held};
}

template <class T>
std::optional<Value> listed(const std::vector<T>& held) {
  Value::List entries;
  for (const T& entry : held) entries.push_back({entry});
  return Value{entries};
}

template <class T>
std::optional<std::vector<T>> read_list(const Value& value, Index longest, const Codec<T>& codec) {
  if (value.list() == nullptr || value.list()->empty() || std::ssize(*value.list()) > longest) return {};
  std::vector<T> entries;
  for (const Value& entry : *value.list()) {
    const std::optional<T> held = codec.read(entry);
    if (!held) return {};
    entries.push_back(*held);
  }
  return entries;
}

}  // namespace

Codec<Index> integer(Index least, Index most) {
  const auto read = [=](const Value& value) {
    const std::optional<Index> number = value.integer();
    return number >= least && number <= most ? number : std::nullopt;
  };
  return {fmt::format("a whole number from {} to {}", least, most), read, plain<Index>};
}

Codec<double> real(const std::string& expects, bool (*fits)(double)) {
  const auto read = [=](const Value& value) {
    const std::optional<double> number = value.real();
    return number && (fits == nullptr || fits(*number)) ? number : std::nullopt;
  };
  return {expects, read, plain<double>};
}

Codec<bool> boolean() {
  const auto read = [](const Value& value) -> std::optional<bool> {
    const std::string word = value.word().value_or(to_toml(value));
    if (word != "true" && word != "false") return {};
    return word == "true";
  };
  return {"true or false", read, plain<bool>};
}

Codec<double> duration() {
  return {
      R"(a duration with its unit, such as "90s", "10m", "2h" or "1-12:00:00")",
      [](const Value& value) { return value.real() == 0 ? 0 : parse_duration(value.word().value_or("")); },
      [](double seconds) { return plain(fmt::format("{}s", seconds)); }};
}

Codec<std::string> path(const std::string& expects) {
  const auto read = [](const Value& value) -> std::optional<std::string> {
    const std::string* text = value.text();
    if (text == nullptr || text->empty() || text->find('\0') != std::string::npos) return {};
    // Only a shell expands these, and a folder named ~ invites a ruinous rm -r.
    if (text->starts_with('~') || text->starts_with('$')) return {};
    // It is stored as TOML, which has only UTF-8.
    if (*parse_value(to_toml(value)).text() != *text) return {};
    return *text;
  };
  return {expects, read, plain<std::string>};
}

Codec<Index> one_of(const std::vector<std::string_view>& words) {
  const auto read = [=](const Value& value) -> std::optional<Index> {
    const auto found = std::ranges::find(words, value.word().value_or(""));
    if (found == words.end()) return {};
    return found - words.begin();
  };
  return {fmt::format("\"{}\"", fmt::join(words, "\" or \"")), read,
          [=](Index position) { return plain(std::string(words.at(position))); }};
}

Codec<std::vector<Index>> extents() {
  constexpr Index kLongest = 1'000'000'000;
  const auto read = [](const Value& value) {
    const std::optional<LatticeSize> size = read_list(value, kMaxDimensions, integer(2, kLongest));
    double volume = 1;
    for (const Index extent : size.value_or(LatticeSize())) volume *= static_cast<double>(extent);
    return volume <= kMaxVolume ? size : std::nullopt;
  };
  return {fmt::format("a list of 1 to {} extents, each from 2 to {}, with at most 2^48 sites in all",
                      kMaxDimensions, kLongest),
          read, listed<Index>};
}

Codec<std::vector<double>> reals(bool is_list) {
  if (is_list) {
    return {fmt::format("a list of 1 to {} numbers", kMaxListLength),
            [](const Value& value) { return read_list(value, kMaxListLength, real()); }, listed<double>};
  }
  return {real().expects, [](const Value& value) { return read_list({Value::List{value}}, 1, real()); },
          [](const std::vector<double>& held) { return plain(held.front()); }};
}

}  // namespace leapfield
