#include "input/keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "input/hints.hpp"
#include "input/ranges.hpp"
#include "lattice/input_error.hpp"
#include "lattice/random.hpp"

namespace leapfield {
namespace {

constexpr int kMostComponents = 4096;
/// Of cluster updates, and of sweeps before each.
constexpr int kMostUpdates = 200;
static_assert(kMostComponents <= kMaxComponents && kMostUpdates * kMostUpdates <= kMaxRounds,
              "The random streams must tell them all apart.");

constexpr Index kMostTrajectories = 1'000'000'000'000;

/// A key held in `input.*table.*member`.
template <class Table, class T>
Key key(const char* name, Table Input::* table, T Table::* member, const Codec<T>& codec, const char* help) {
  const auto read = [=](const Value& value, Input& input) {
    const std::optional<T> held = codec.read(value);
    if (held) input.*table.*member = *held;
    return held.has_value();
  };
  return {name, codec.expects, help, read,
          [=](const Input& input) { return codec.write(input.*table.*member); }};
}

Key required(Key key) {
  key.is_required = true;
  return key;
}

Key changeable(Key key) {
  key.may_change = true;
  return key;
}

Codec<double> positive() {
  return real("a number above 0", [](double number) { return number > 0; });
}

Key size_key() {
  const auto read = [](const Value& value, Input& input) {
    input.size = extents().read(value).value_or(LatticeSize());
    return !input.size.empty();
  };
  return {.name = "lattice.size",
          .expects = extents().expects,
          .help = "Extents of the periodic lattice. Axis 0 is Euclidean time.",
          .read = read,
          .write = [](const Input& input) { return extents().write(input.size); },
          .is_required = true,
          .is_list = true};
}

/// One of the names or conventions that the models have.
Codec<std::string> model_word(std::string Model::* member) {
  std::vector<std::string> words;
  for (const Model& model : models()) {
    const std::string& word = model.*member;
    if (!word.empty() && std::ranges::find(words, word) == words.end()) words.push_back(word);
  }
  const auto read = [=](const Value& value) -> std::optional<std::string> {
    const auto found = std::ranges::find(words, value.word(), lower_case);
    if (found == words.end()) return {};
    return *found;
  };
  return {fmt::format("\"{}\"", fmt::join(words, "\" or \"")), read,
          [](const std::string& word) { return word.empty() ? std::optional<Value>() : Value{word}; }};
}

Key parameter_key(const Parameter& parameter) {
  const Codec<std::vector<double>> codec = reals(parameter.is_list);
  const auto read = [=](const Value& value, Input& input) {
    const std::optional<std::vector<double>> numbers = codec.read(value);
    if (numbers) input.action.parameters[parameter.name] = *numbers;
    return numbers.has_value();
  };
  const auto write = [=](const Input& input) {
    const auto found = input.action.parameters.find(parameter.name);
    return found == input.action.parameters.end() ? std::nullopt : codec.write(found->second);
  };
  return {.name = "action." + lower_case(parameter.name),
          .expects = codec.expects,
          .read = read,
          .write = write,
          .is_list = parameter.is_list};
}

void add_action_keys(std::vector<Key>& keys) {
  constexpr auto kTable = &Input::action;
  keys.push_back(required(key("action.model", kTable, &ActionSettings::model, model_word(&Model::name),
                              "The form of the action. Each model needs all of its own keys.")));
  keys.push_back(key("action.convention", kTable, &ActionSettings::convention, model_word(&Model::convention),
                     "Needed by a model that papers write in several ways."));
  for (const Model& model : models()) {
    for (const Parameter& parameter : model.parameters) {
      const Key made = parameter_key(parameter);
      if (std::ranges::find(keys, made.name, &Key::name) == keys.end()) keys.push_back(made);
    }
  }
  keys.push_back(key("action.components", kTable, &ActionSettings::components,
                     as<int>(integer(1, kMostComponents)), "The N of O(N)."));
  keys.push_back(
      key("action.source", kTable, &ActionSettings::source, real(), "h: adds −h φ[0] at every site."));
}

Key steps_key() {
  Key steps = key("hmc.steps", &Input::request, &Request::steps, automatic(integer(1, kMaxSteps)),
                  "Steps in a trajectory. \"nuts\" lets the no-U-turn sampler end each one.");
  steps.expects += ", or \"nuts\"";
  steps.read = [count = steps.read](const Value& value, Input& input) {
    input.request.nuts = value.word() == "nuts";
    return input.request.nuts || count(value, input);
  };
  steps.write = [count = steps.write](const Input& input) {
    return input.request.nuts ? Value{"nuts"} : count(input);
  };
  return steps;
}

std::vector<Key> sampler_keys() {
  constexpr auto kTable = &Input::request;
  const Codec<double> fraction = real("a number from 0 to below 1", [](double x) { return x >= 0 && x < 1; });
  const Codec<double> probability = real("a number between 0 and 1", [](double x) { return x > 0 && x < 1; });
  const Codec<std::optional<int>> rounds = automatic(as<int>(integer(0, kMostUpdates)));
  return {
      key("hmc.mass_matrix", kTable, &Request::mass_matrix, automatic(choice<MassMatrix>()),
          "M = z(−Δ) + μ², or M = 1."),
      key("hmc.fourier_mass2", kTable, &Request::fourier_mass2, automatic(positive()), "μ²."),
      key("hmc.splitting", kTable, &Request::splitting, automatic(choice<Splitting>()),
          "Whether the motion under φᵀMφ/2 is integrated exactly."),
      key("hmc.zero_mode", kTable, &Request::zero_mode, automatic(choice<ZeroMode>()),
          "Under harmonic splitting, whether the mean of the field turns about zero or drifts freely."),
      key("hmc.integrator", kTable, &Request::integrator, automatic(choice<Integrator>()),
          "The first two are of second order, the others of fourth."),
      key("hmc.step_size", kTable, &Request::step_size, automatic(positive()),
          "The largest step. Any two of step_size, steps and length fix the third."),
      steps_key(),
      key("hmc.length", kTable, &Request::length, automatic(positive()), "Mean length of a trajectory."),
      key("hmc.jitter", kTable, &Request::jitter, fraction,
          "Each trajectory draws its length within this fraction. 0 turns that off."),
      key("hmc.max_depth", kTable, &Request::max_depth, as<int>(integer(1, 20)),
          "A no-U-turn trajectory takes fewer than 2^max_depth steps."),
      key("hmc.target_acceptance", kTable, &Request::target_acceptance, automatic(probability),
          "What the warm-up tunes the step size for."),
      key("hmc.precision", kTable, &Request::precision, choice<Precision>(),
          "\"mixed\" solves for each kick in single precision, and is just as exact."),
      key("cluster.updates", kTable, &Request::cluster_updates, rounds,
          "Swendsen-Wang updates after each trajectory. 0 gives pure HMC."),
      key("cluster.local_sweeps", kTable, &Request::local_sweeps, rounds,
          "Site-by-site sweeps before each of those updates."),
      key("cluster.reflection", kTable, &Request::reflection, automatic(boolean()),
          "Whether a reflection of the whole field is proposed after each trajectory."),
  };
}

Codec<std::string> start() {
  Codec<std::string> codec = path(R"("cold" or "hot", or the path of a run or configuration file)");
  codec.read = [as_path = codec.read](const Value& value) {
    return value.word() == "cold" || value.word() == "hot" ? value.word() : as_path(value);
  };
  return codec;
}

std::vector<Key> run_keys() {
  constexpr auto kTable = &Input::run;
  return {
      required(changeable(key("run.trajectories", kTable, &RunSettings::trajectories,
                              integer(0, kMostTrajectories),
                              "After the warm-up. Raise it and run again to extend a run."))),
      key("run.warmup", &Input::request, &Request::warmup, automatic(integer(0, kMostTrajectories)),
          "Trajectories of warm-up. With 0, whatever is \"auto\" keeps its first estimate."),
      key("run.seed", kTable, &RunSettings::seed, optionally(integer(0, std::numeric_limits<Index>::max())),
          "If left out, it is drawn from the system, recorded, and kept on resume."),
      key("run.replicas", kTable, &RunSettings::replicas, optionally(integer(1, kMaxScanPoints)),
          "Independent runs at each point, each in its own folder."),
      key("run.replica", kTable, &RunSettings::replica, integer(0, 1'000'000'000),
          "The number of this run, or of the first of its replicas. Each has its own random numbers."),
      key("run.start", kTable, &RunSettings::start, start(),
          "The uniform field of least action, noise, or the last field that the path holds."),
      changeable(key("run.save_every", kTable, &RunSettings::save_every, integer(0, kMostTrajectories),
                     "Keeps the field after each trajectory whose number this divides. 0 keeps none.")),
      changeable(key("run.checkpoint_interval", kTable, &RunSettings::checkpoint_interval, duration(),
                     "How much work a crash may cost.")),
      changeable(
          key("run.walltime", kTable, &RunSettings::walltime, optionally(duration()),
              "The command stops cleanly before this much time has passed. If left out, there is no limit.")),
      changeable(key("run.output", kTable, &RunSettings::output, optionally(path("the path of a folder")),
                     "If left out, the input's name without .toml, in the working directory.")),
  };
}

}  // namespace

const std::vector<Key>& all_keys() {
  static const std::vector<Key> all = [] {
    std::vector<Key> keys{size_key()};
    add_action_keys(keys);
    for (const Key& key : sampler_keys()) keys.push_back(key);
    for (const Key& key : run_keys()) keys.push_back(key);
    return keys;
  }();
  return all;
}

void apply(const Key& key, const Settings& settings, Input& input) {
  const auto found = settings.find(key.name);
  if (found == settings.end()) return;
  const auto& [value, where, is_range] = found->second;
  if (key.read(value, input)) return;
  std::string hint;
  if (value.list() != nullptr && !key.can_scan()) hint = " Only lattice.size and action keys can be scanned.";
  if (value.text() != nullptr) {
    Input scratch;
    const bool is_quoted = key.read(parse_value(*value.text()), scratch);
    hint = is_quoted ? " Leave out the quotes." : syntax_hint(*value.text());
  }
  throw InputError(fmt::format("{}: {} must be {}, not {}.{}", where, key.name, key.expects,
                               excerpt(to_toml(value)), hint));
}

}  // namespace leapfield
