// What a user's own potentials and observables rely on.
#include <gmock/gmock.h>

#include "actions/audit.hpp"
#include "derivatives.hpp"
#include "lattice/input_error.hpp"
#include "leapfield.hpp"
#include "support/fixtures.hpp"

namespace leapfield {
namespace {

using namespace fixtures;
using testing::HasSubstr;

/// The message of the InputError that `work` throws, if any.
std::string refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

std::string refusal(const Action& action) {
  return refusal([&] { audit_action(action, "mine"); });
}

/// c_0 φ + c_1 φ² + c_2 φ⁴ + c_3 cos φ + c_4 exp φ + c_5 log(c_6 + φ²): one type for many cases.
template <Argument kArgument>
Action mixture(std::array<double, 7> c, double source = 0) {
  const auto formula = [c](const auto& x) {
    auto sum = c[0] * x + c[1] * x * x + c[2] * x * x * x * x + c[3] * cos(x);
    if (c[4] != 0) sum += c[4] * exp(x);
    if (c[5] != 0) sum += c[5] * log(c[6] + x * x);
    return sum;
  };
  return {.potential = vectorise<kArgument>(formula), .source = source};
}

TEST(Formula, HasPowersHyperbolicFunctionsAndAssignments) {
  const auto formula = [](const auto& x) {
    auto sum = pow(x, 5) + pow(x, 0) + pow(x, 2.0);
    sum += pow(x * x + 1, 1.5) * cosh(x);
    sum -= sinh(x / 2);
    sum *= pow(x - 3, -2);
    sum /= 4;
    return sum;
  };
  expect_two_derivatives(formula);
}

TEST(Audit, PassesTheBuiltInModels) {
  for (const ActionSettings& settings :
       {phi4(-3, 0.1, 4, 0.5), phi4(1e-16, 0), phi4(-1e4, 1e-8), hopping(0.3, 1), polynomial(0, {11, -12, 1}),
        sine_gordon(1e-6, 1e3, 7)})
    EXPECT_EQ(refusal(make_action(settings, 2)), "");
}

TEST(Audit, RefusesJustThePotentialsThatDoNotConfine) {
  const auto verdict = [](std::array<double, 7> c, double source = 0) {
    return refusal(mixture<Argument::field>(c, source));
  };
  EXPECT_THAT(verdict({}), HasSubstr("cannot be normalised"));
  EXPECT_THAT(verdict({0, 1, -1e-6}), HasSubstr("cannot be normalised"));
  EXPECT_THAT(verdict({0, 0, 0, 100}), HasSubstr("cannot be normalised"));
  EXPECT_THAT(verdict({0, 1, 0, 0, -1}), HasSubstr("φ → ∞"));
  EXPECT_THAT(verdict({0, 0, 0, 0, 1}), HasSubstr("φ → −∞"));
  EXPECT_EQ(verdict({-1, 0, 0, 0, 1}), "");
  EXPECT_EQ(verdict({0, 0, 0, 0, 1}, 1), "");
  EXPECT_THAT(verdict({0, 0, 0, 0, 0, 0.4, 1}), HasSubstr("cannot be normalised"));
  EXPECT_EQ(verdict({0, 0, 0, 0, 0, 0.6, 1}), "");
  EXPECT_THAT(verdict({0, 0, 0, 0, 0, 0.6, 1}, 0.1), HasSubstr("cannot be normalised"));
  EXPECT_THAT(verdict({0, 1, 0, 0, 0, -1, 0}), HasSubstr("no finite V and V′ at φ = 0"));
}

TEST(Audit, RefusesAFalseClaimAboutTheFormula) {
  EXPECT_EQ(refusal(mixture<Argument::even_field>({0, 1, 1, 1})), "");
  EXPECT_THAT(refusal(mixture<Argument::even_field>({0.01, 1, 1})), HasSubstr("Use Argument::field"));
  const auto cubic = [](const auto& phi2) { return phi2 + 1e-6 * phi2 * phi2 * phi2; };
  EXPECT_THAT(refusal({.potential = vectorise<Argument::quartic>(cubic)}), HasSubstr("Use Argument::square"));

  Action action = make_action(phi4(1, 1), 2);
  action.kinetic = -1;
  EXPECT_THAT(refusal(action), HasSubstr("gradient term"));
}

TEST(Audit, RefusesNamesThatAnInputCouldNotTellApart) {
  const std::vector<Model> added{{.name = "mine", .convention = "one", .parameters = {{"list", "", true}}}};
  const auto verdict = [&](const Model& model) {
    return refusal([&] { audit_names(model, models(), added); });
  };
  EXPECT_EQ(verdict({.name = "mine", .convention = "two", .parameters = {{"mass2"}, {"list", "", true}}}),
            "");
  EXPECT_THAT(verdict({"mine", "one"}), HasSubstr("exists already"));
  EXPECT_THAT(verdict({"mine"}), HasSubstr("exists already"));
  EXPECT_THAT(verdict({"phi4", "lambda/8"}), HasSubstr("exists already"));
  for (const char* name : {"", "Mine", "2d", "a.b", "λ"}) {
    EXPECT_THAT(verdict({name}), HasSubstr("needs a name"));
    EXPECT_THAT(verdict({.name = "other", .parameters = {{name}}}), HasSubstr("needs for its key"));
  }
  for (const char* name : {"source", "coefficients", "list"})
    EXPECT_THAT(verdict({.name = "other", .parameters = {{name}}}), HasSubstr("Rename it"));
}

TEST(Model, PrintsValuesOnlyForWholeKeys) {
  add_model({.name = "lettered",
             .density = "c φ² + c2 cos(e φ)",
             .parameters = {{"c"}, {"c2"}, {"e"}},
             .make = [](const ActionSettings&, int) { return make_action(phi4(1, 1), 2); }});
  EXPECT_EQ(make_action({"lettered", "", {{"c", {1e-7}}, {"c2", {-2}}, {"e", {3}}}}, 2).formula,
            "1e-07 φ² + (-2) cos(3 φ)");
}

TEST(DistributedSiteView, SeesEveryNeighbourAndCoordinateOnAnyRank) {
  const LatticeSize size{4, 6, 3};
  const Geometry geometry(size, Communicator::world());
  const Action action = make_action(phi4(1, 1, 2), 3);
  // Each value says where it is.
  Field field(geometry, 2);
  for (Index site = 0; site < geometry.block().volume; ++site) {
    field.data(0)[site] = 0.5;
    field.data(1)[site] = static_cast<double>(geometry.block().global_site(site));
  }
  const Summary summary = Surveyor(geometry, action).summarise(field);

  const FieldObservable count = site_average("count", [&](const SiteView& x) {
    const auto here = static_cast<Index>(x.phi(1));
    EXPECT_EQ((x.coordinate(0) * x.extent(1) + x.coordinate(1)) * x.extent(2) + x.coordinate(2), here);
    EXPECT_EQ(x.phi2(), 0.25 + here * here);
    for (int axis = 0; axis < x.dimensions(); ++axis) {
      for (const int step : {-1, 1}) EXPECT_EQ(x.neighbour(axis, step, 1), beside(size, here, axis, step));
    }
    for (const double absent : {x.phi(2), x.phi(-1), x.neighbour(3, 1), x.neighbour(0, 2),
                                x.neighbour(0, 1, 2), x.coordinate(3), x.extent(-1)})
      EXPECT_TRUE(std::isnan(absent));
    return 1.0;
  });
  EXPECT_EQ(count.local_sum(field, action, summary), geometry.block().volume);
}

}  // namespace
}  // namespace leapfield
