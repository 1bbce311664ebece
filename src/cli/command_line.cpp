#include "cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "input/hints.hpp"
#include "input/settings.hpp"
#include "lattice/input_error.hpp"
#include "storage/provenance.hpp"

namespace leapfield {
namespace {

/// Puts one value of an option into its target.
struct Assign {
  const Option& option;
  const std::string& text;

  [[noreturn]] void refuse(const std::string& expects) const {
    throw InputError(
        fmt::format("{} must be {}, not \"{}\".{}", option.name, expects, excerpt(text), syntax_hint(text)));
  }
  void operator()(bool* target) const { *target = lower_case(text) != "false" && text != "0"; }
  void operator()(std::vector<std::string>* target) const { target->push_back(text); }
  void operator()(std::string* target) const {
    if (text.empty()) refuse("some text");  // an unset variable, most likely
    *target = option.choices.empty() ? text : lower_case(text);
    if (option.choices.empty() || std::ranges::count(option.choices, *target) > 0) return;
    refuse(fmt::format("{}", fmt::join(option.choices, " or ")));
  }
  void operator()(Index* target) const {
    const std::optional<Index> number = parse_value(text).integer();
    if (!number) refuse("a whole number");
    *target = *number;
  }
  void operator()(double* target) const {
    const std::optional<double> number = parse_value(text).real();
    if (!number) refuse("a number");
    *target = *number;
  }
  template <class T>
  void operator()(std::optional<T>* target) const {
    (*this)(&target->emplace());
  }
};

void declare(CLI::App& parser, const Option& option) {
  const auto assign = [&option](const CLI::results_t& texts) {
    for (const std::string& text : texts) std::visit(Assign{option, text}, option.target);
    return true;
  };
  CLI::Option* declared = parser.add_option(option.name, assign, option.help);
  declared->required(option.is_positional() || option.is_required);
  declared->type_name(option.choices.empty() ? option.placeholder
                                             : fmt::format("{}", fmt::join(option.choices, "|")));
  if (option.is_flag()) declared->expected(0)->take_last();
  if (!std::holds_alternative<std::vector<std::string>*>(option.target)) return;
  declared->take_all();
  if (option.is_positional()) declared->expected(1, -1)->allow_extra_args();
}

void require_command(const std::vector<Command>& commands, const std::string& word) {
  if (word.starts_with('-') || std::ranges::count(commands, word, &Command::name) > 0) return;
  std::vector<std::string> names(commands.size());
  std::ranges::transform(commands, names.begin(), &Command::name);
  throw InputError(fmt::format("\"{}\" is not a command. The nearest is `{}`; `leapfield --help` lists all.",
                               excerpt(word), nearest_key(lower_case(word), names)));
}

}  // namespace

Invocation parse_command_line(const std::vector<Command>& commands, int argc, const char* const* argv) {
  if (argc > 1) require_command(commands, argv[1]);
  CLI::App parser("Hybrid Monte Carlo for lattice scalar field theory.", "leapfield");
  parser.set_version_flag("--version", fmt::format("leapfield {}", program_version()));
  parser.require_subcommand(0, 1);
  for (const Command& command : commands) {
    CLI::App* own = parser.add_subcommand(command.name, command.summary);
    for (const Option& option : command.options) declare(*own, option);
  }
  const auto chosen = [&]() -> const Command* {
    const auto is_given = [&](const Command& command) { return parser.got_subcommand(command.name); };
    const auto found = std::ranges::find_if(commands, is_given);
    return found == commands.end() ? nullptr : &*found;
  };
  // The example is no footer of CLI11's, whose later versions would break its line.
  const auto help = [&] {
    std::string text = parser.help();
    text.erase(text.find_last_not_of('\n') + 1);
    if (chosen() == nullptr) text += "\n\nEvery command runs with or without mpirun, and has its own --help.";
    return fmt::format(
        "{}\n\nExample:\n  {}\n", text,
        chosen() != nullptr ? chosen()->example : "mpirun -n 2 leapfield run input/quickstart.toml");
  };
  try {
    parser.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    return {.text = std::string(version.what()) + '\n'};
  } catch (const CLI::CallForHelp&) {
    return {.text = help()};
  } catch (const CLI::ParseError& error) {
    const std::string name = chosen() != nullptr ? chosen()->name + ' ' : "";
    throw InputError(fmt::format("{}. See `leapfield {}--help`.", error.what(), name));
  }
  if (chosen() == nullptr) throw InputError("a command is needed.\n\n" + help());
  return {.command = chosen()};
}

}  // namespace leapfield
