// A user's program with a lopsided potential. $MODEL and $OBSERVABLE rename what it adds.
#include <cstdlib>
#include <leapfield.hpp>

using namespace leapfield;

int main(int argc, char** argv) {
  const auto named = [](const char* variable, const char* otherwise) {
    const char* name = std::getenv(variable);
    return name != nullptr ? name : otherwise;
  };
  const auto make = [](const ActionSettings& settings, int /*dimensions*/) {
    const auto potential = [a = settings.number("a")](const auto& phi) { return exp(phi) - a * phi; };
    return Action{.potential = vectorise<Argument::field>(potential)};
  };
  add_model({named("MODEL", "liouville"), "", "(∇φ)²/2 + exp(φ) − a φ", {{"a", "the tilt"}}, make});
  add_observable(site_average(named("OBSERVABLE", "mean"), [](const SiteView& x) { return x.phi(); }));
  return run_program(argc, argv);
}
