// Inputs as people write them, scans, and the limits.
#include "input/input.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>
#include <random>

#include "input/duration.hpp"
#include "input/keys.hpp"
#include "lattice/input_error.hpp"
#include "support/scratch_folder.hpp"

namespace leapfield {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kClean = R"([lattice]
size = [8, 6]
[action]
model = "phi4"
convention = "lambda/4"
mass2 = -1.0
lambda = 0.5
[hmc]
integrator = "omelyan2"
[run]
trajectories = 1000000
start = "hot"
walltime = "12:00:00"
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  std::size_t at = text.find(from);
  EXPECT_NE(at, std::string::npos) << from;
  for (; at != std::string::npos; at = text.find(from, at + to.size())) text.replace(at, from.size(), to);
  return text;
}

class Inputs : public testing::Test {
 protected:
  Study read(const std::string& text, const Words& overrides = {}) {
    std::filesystem::remove(file_);  // Overwriting would make ext4 wait for the disk.
    std::ofstream(file_, std::ios::binary) << text;
    return read_study(file_, overrides);
  }

  void expect_refusal(const std::string& text, const Words& overrides, const std::string& words) {
    try {
      read(text, overrides);
      ADD_FAILURE() << "accepted, rather than: " << words;
    } catch (const InputError& error) {
      EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what();
    }
  }

  Words folders(const Words& overrides) {
    Words names;
    for (const Input& point : read(kClean, overrides).points) {
      names.push_back(std::filesystem::path(*point.run.output).filename());
    }
    return names;
  }

 private:
  fixtures::ScratchFolder folder_;
  std::filesystem::path file_ = folder_.path() / "étude 1.toml";
};

TEST_F(Inputs, FillInTheDefaults) {
  const Input input = read(kClean).points.at(0);
  EXPECT_EQ(input.size, (LatticeSize{8, 6}));
  EXPECT_EQ(input.action.number("mass2"), -1);
  EXPECT_TRUE(input.request == Request{.integrator = Integrator::omelyan2});
  EXPECT_TRUE(input.run ==
              (RunSettings{.trajectories = 1000000, .start = "hot", .walltime = 43200, .output = "étude 1"}));
}

TEST_F(Inputs, MeanTheSameHoweverTheyAreSavedOrSpelled) {
  const std::vector<Words> changes{{"[lattice]", "\xEF\xBB\xBF[lattice]"},
                                   {"\n", "\r\n"},
                                   {" = ", "\t=\t"},
                                   {"[action]", "[Action]"},
                                   {"mass2", "MASS2"},
                                   {"phi4", "Phi4"},
                                   {"lambda/4", "Lambda/4"},
                                   {"omelyan2", "OMELYAN2"},
                                   {"hot", "Hot"},
                                   {"1000000", "1e6"},
                                   {"1000000", "1_000_000"},
                                   {"-1.0", "-1"},
                                   {"[8, 6]", "[8.0, 6,]"},
                                   {"\"", "'"},
                                   {"\"12:00:00\"", "12:00:00"},
                                   {"12:00:00", "12 H"},
                                   {"12:00:00", "0-12"},
                                   {"[hmc]", "[hmc]\nsteps = \"AUTO\""},
                                   {"[hmc]", "source = -0.0\n[hmc]"}};
  const std::string clean = to_toml(read(kClean).points.at(0));
  for (const Words& change : changes) {
    EXPECT_EQ(to_toml(read(replaced(kClean, change[0], change[1])).points.at(0)), clean) << change[1];
  }
}

TEST_F(Inputs, NameTheCauseOfAUsualSlip) {
  const std::vector<Words> slips{{"\"phi4\"", "“phi4”", "curly quotes"},
                                 {"0.5", "0,5", "decimal comma"},
                                 {"0.5", "[0,5, 1,5]", "decimal commas"},
                                 {"0.5", "[0,05, 1]", "decimal comma"},
                                 {"1000000", "1,000,000", "thousands"},
                                 {"0.5", "1.0d-3", "Fortran"},
                                 {"-1.0", "−1.0", "typographic minus"},
                                 {"0.5", ".5", "digit on both sides"},
                                 {"-1.0", "-1.", "digit on both sides"},
                                 {"lambda =", "lambda\u00a0=", "no-break space"},
                                 {"\"hot\"", "hot", "needs double quotes"},
                                 {"\"12:00:00\"", "10m", "needs double quotes"},
                                 {"0.5", "\"0.5\"", "Leave out the quotes"},
                                 {"0.5", "1/24", "no arithmetic"},
                                 {"0.5", "0.5 ! weak", "comment starts with #"},
                                 {"[hmc]", "```toml\n[hmc]", "Markdown"},
                                 {"lambda =", "λ =", "outside ASCII"},
                                 {"[8, 6]", "8x6", "as a list"},
                                 {"[hmc]", "[cluster]\nreflection = True\n[hmc]", "lower case"},
                                 {"\"12:00:00\"", "3600", "with its unit"},
                                 {"[hmc]\n", "", "nearest is hmc.integrator"},
                                 {"[lattice]\n", "", "nearest is lattice.size"},
                                 {"lambda =", "LAMBDA = 1\nlambda =", "also given"},
                                 {"0.5", "nan", "must be a number"},
                                 {"1000000", "10.5", "whole number"},
                                 {"\"omelyan2\"", "[\"leapfrog\"]", "can be scanned"},
                                 {"\"hot\"", "'C:\\runs'\nstart = 1", "not valid TOML"}};
  for (const Words& slip : slips) expect_refusal(replaced(kClean, slip[0], slip[1]), {}, slip[2]);
  expect_refusal(kClean, {"action.lambda=0,5"}, "decimal comma");
  expect_refusal(kClean, {"action.lambda=1d-3"}, "Fortran");
  expect_refusal(kClean, {"action.model=“phi4”"}, "curly quotes");
  expect_refusal(std::string("\xFF\xFE[\0l\0", 6), {}, "UTF-8");
}

TEST_F(Inputs, AreRefusedPastTheLimits) {
  expect_refusal(kClean + std::string(100'000, '#'), {}, "at most 100000 bytes");
  for (const char* size : {"[]", "[1, 8]", "[2, 2, 2, 2, 2]", "[1e9, 1e9, 1e9]", "[1e10]", "8"}) {
    expect_refusal(kClean, {std::string("lattice.size=") + size}, "lattice.size must be");
  }
  expect_refusal(kClean, {"action.components=4097"}, "from 1 to 4096");
  expect_refusal(kClean, {"action.mass2={from=0, to=1, step=1e-300}"}, "at most 10000 points");
  expect_refusal(kClean, {"action.mass2={from=0, to=1, count=101}", "run.replicas=100"},
                 "more than 10000 points");
  expect_refusal("a = " + std::string(90'000, '['), {}, "not valid TOML");
  std::string deep = "a";
  for (int level = 0; level < 49'000; ++level) deep += ".a";
  expect_refusal(deep + "=1", {}, "dots");
  expect_refusal(kClean, {"action.mass2={" + deep + "=1}"}, "dots");
  EXPECT_EQ(read(kClean, {"action.mass2={from=0, to=1, count=10000}"}).points.size(), 10000U);
}

TEST_F(Inputs, TakeOverridesAsTomlOrAsBareWords) {
  const Input input = read(kClean, {"hmc.steps=nuts", " Lattice.Size = [4,4,4]", "run.walltime=1:30:00",
                                    "run.output=a=b c/d", "cluster.reflection=False", "run.start=2027-01-02"})
                          .points.at(0);
  EXPECT_TRUE(input.request.nuts);
  EXPECT_EQ(input.request.reflection, false);
  EXPECT_EQ(input.size, (LatticeSize{4, 4, 4}));
  EXPECT_EQ(input.run.walltime, 5400);
  EXPECT_EQ(input.run.output, "a=b c/d");
  EXPECT_EQ(input.run.start, "2027-01-02");
}

TEST_F(Inputs, ScanListsRangesAndReplicas) {
  EXPECT_EQ(folders({"action.mass2={from=-0.1, to=0.2, step=0.1}"}),
            (Words{"mass2=-0.1", "mass2=0", "mass2=0.1", "mass2=0.2"}));
  EXPECT_EQ(folders({"lattice.size={from=[16, 8], to=[8, 4], count=3}"}),
            (Words{"size=16x8", "size=12x6", "size=8x4"}));
  EXPECT_EQ(folders({"action.lambda=[1]", "run.replicas=2", "run.replica=5"}),
            (Words{"lambda=1_replica=5", "lambda=1_replica=6"}));
  EXPECT_EQ(folders({"action.convention=['lambda/4', 'lambda/24']"}),
            (Words{"convention=lambda4", "convention=lambda24"}));
  EXPECT_EQ(read(kClean, {"action.lambda={from=0.19, to=0.195, step=0.00025}"})
                .points.at(9)
                .action.number("lambda"),
            0.19225);
  expect_refusal(kClean, {"action.lambda=[1, 1.0]"}, "twice");
  expect_refusal(kClean, {"action.lambda={from=1, to=2, step=0.3}"}, "do not end at");
  expect_refusal(kClean, {"lattice.size={from=8, to=16, step=4}"}, "must be a list");
}

TEST_F(Inputs, RecipesReadBackExactly) {
  const Recipe recipe{.fourier_mass2 = 0.1 / 3,
                      .zero_mode = ZeroMode::free,
                      .integrator = Integrator::omelyan4,
                      .step_size = 1e-5 / 7,
                      .length = 1.0 / 3,
                      .precision = Precision::full,
                      .cluster_updates = 2,
                      .local_sweeps = 1,
                      .reflection = true};
  EXPECT_EQ(to_toml(recipe_from_toml(to_toml(recipe), "recipe")), to_toml(recipe));
}

std::string babble(std::mt19937& chance, int most) {
  static const Words pieces{"0",
                            "1",
                            "2",
                            "7",
                            "-",
                            ".",
                            "e",
                            "1e308",
                            "1e19",
                            "-0.0",
                            "9223372036854775807",
                            "nan",
                            "inf",
                            "[",
                            "]",
                            ",",
                            "{",
                            "}",
                            "=",
                            "\"",
                            "'",
                            "\\",
                            "\n",
                            " ",
                            "#",
                            ":",
                            "s",
                            "m",
                            "h",
                            "d",
                            "auto",
                            "true",
                            "é",
                            "\xFF",
                            "\x7F",
                            std::string(1, '\0'),
                            "{from=",
                            ",to=",
                            ",step=",
                            ",count=",
                            "[2,3]",
                            "{from=1,to=3,step=1}"};
  std::string text;
  for (auto left = chance() % most + 1; left > 0; --left) text += pieces[chance() % pieces.size()];
  return text;
}

TEST_F(Inputs, WhateverIsTypedIsRefusedOrStoredExactly) {
  std::mt19937 chance(1);
  int accepted = 0;
  for (int trial = 0; trial < 12'000; ++trial) {
    std::string text = kClean;
    Words overrides;
    if (trial % 3 == 0) text.replace(chance() % text.size(), chance() % 4, babble(chance, 3));
    if (trial % 3 == 1) overrides = {all_keys()[chance() % all_keys().size()].name + '=' + babble(chance, 4)};
    if (trial % 3 == 2) {
      const Words numbers{babble(chance, 2), babble(chance, 2), babble(chance, 1)};
      overrides = {fmt::format("action.mass2={{from={},to={},{}={}}}", numbers[0], numbers[1],
                               trial % 2 == 0 ? "step" : "count", numbers[2])};
    }
    std::optional<Input> input;
    try {
      input = read(text, overrides).points.back();
    } catch (const InputError&) {
      continue;
    }
    ++accepted;
    EXPECT_TRUE(input_from_toml(to_toml(*input), "stored") == *input) << to_toml(*input);
  }
  EXPECT_GT(accepted, 300);
}

TEST(Durations, AreReadAsPeopleAndSlurmWriteThem) {
  const std::vector<std::pair<const char*, double>> known{
      {"0.2s", 0.2},        {"90s", 90},         {"10 min", 600},       {"2H", 7200},   {"1h30m", 5400},
      {"1.5 days", 129600}, {"250ms", 0.25},     {"1e2s", 100},         {"10:30", 630}, {"48:00:00", 172800},
      {"1-12", 129600},     {"1-12:30", 131400}, {"1-12:00:01", 129601}};
  for (const auto& [text, seconds] : known) EXPECT_EQ(parse_duration(text), seconds) << text;
  for (const char* text :
       {"", "90", "-5s", "s", "1:2:3:4", "30m1h", "1,5h", "infs", "1e99h", "5 months", "1:", "1--2"}) {
    EXPECT_EQ(parse_duration(text), std::nullopt) << text;
  }
}

TEST(Durations, AreNeverNegativeAndReadBackFromHowTheyAreShown) {
  std::mt19937 chance(2);
  for (int trial = 0; trial < 20'000; ++trial) {
    EXPECT_GE(parse_duration(babble(chance, 6)).value_or(0), 0);
    const double seconds = std::exp(std::uniform_real_distribution(-5.0, 16.0)(chance));
    EXPECT_NEAR(parse_duration(readable_duration(seconds)).value_or(-1), seconds, 0.05 * seconds);
  }
}

}  // namespace
}  // namespace leapfield
