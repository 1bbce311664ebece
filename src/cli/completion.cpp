#include "cli/completion.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "input/keys.hpp"

namespace leapfield {
namespace {

/// What may stand where `typed` has been begun.
struct Offer {
  std::string typed;
  std::vector<std::string> words;
  bool takes_files = false;
};

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

/// The values that the key's description names, and that the key accepts.
Offer values_of(const Key& key, const std::string& typed) {
  const auto accepts = [&](const std::string& text) {
    Input scratch;
    return key.read(Value{text}, scratch);
  };
  Offer offer{.typed = typed, .takes_files = accepts("any/path")};
  for (const std::string& word : words_of(key.expects)) {
    const bool is_quoted = word.starts_with('"');
    const std::string value =
        is_quoted ? word.substr(1, word.rfind('"') - 1) : word.substr(0, word.find(','));
    if ((is_quoted || !offer.takes_files) && accepts(value)) offer.words.push_back(value);
  }
  return offer;
}

Offer settings(const std::string& typed) {
  Offer offer{typed};
  for (const Key& key : all_keys()) {
    offer.words.push_back(key.name + '=');
    if (typed.starts_with(offer.words.back())) return values_of(key, typed.substr(key.name.size() + 1));
  }
  return offer;
}

Offer values_of(const Option& option, const std::string& typed) {
  if (option.placeholder == kSettingPlaceholder) return settings(typed);
  const auto is_called = [&](const char* word) { return option.placeholder.starts_with(word); };
  return {typed, option.choices, std::ranges::any_of(kPathPlaceholders, is_called)};
}

Offer arguments_of(const Command& command, const std::string& previous, const std::string& typed) {
  Offer options{typed, {"--help"}};
  for (const Option& option : command.options) {
    if (option.is_positional()) continue;
    options.words.push_back(option.name);
    if (option.is_flag()) continue;
    if (option.name == previous) return values_of(option, typed);
    if (typed.starts_with(option.name + '=')) return values_of(option, typed.substr(option.name.size() + 1));
  }
  const bool takes_paths = std::ranges::any_of(command.options, &Option::is_positional);
  return takes_paths && !typed.starts_with('-') ? Offer{.takes_files = true} : options;
}

/// `words` runs from the program's name to the word at the cursor.
Offer offer_for(const std::vector<Command>& commands, const std::vector<std::string>& words) {
  if (words.size() > 2) {
    const auto command = std::ranges::find(commands, words[1], &Command::name);
    return command == commands.end() ? Offer() : arguments_of(*command, words.end()[-2], words.back());
  }
  if (words.back().starts_with('-')) return {words.back(), {"--help", "--version"}};
  Offer offer{words.back()};
  for (const Command& command : commands) offer.words.push_back(command.name);
  return offer;
}

}  // namespace

std::string complete(const std::vector<Command>& commands, std::string line) {
  // A quoted space then parts two words, which does no harm: nothing that is offered holds a space.
  std::erase_if(line, [](char letter) { return letter == '\'' || letter == '"' || letter == '\\'; });
  std::vector<std::string> words = words_of(line + '|');  // The cursor, so that an empty last word counts.
  words.back().pop_back();

  const Offer offer = offer_for(commands, words);
  std::string answer = offer.takes_files ? "files\n" : "words\n";
  for (const std::string& word : offer.words) {
    if (word.starts_with(offer.typed)) answer += word.substr(offer.typed.size()) + '\n';
  }
  return answer;
}

}  // namespace leapfield
