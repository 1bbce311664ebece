#include "storage/provenance.hpp"

#include <fmt/format.h>

#include "lattice/input_error.hpp"

namespace leapfield {

const char* program_version() { return LEAPFIELD_VERSION; }

Provenance read_provenance(const h5::File& file) {
  if (!file.has_attribute("format_version") || !file.has_attribute("random_key")) {
    throw FileError(file.path(), "this HDF5 file is not part of a leapfield run");
  }
  if (const Index format = file.integer("format_version"); format > kFormatVersion) {
    throw FileError(file.path(),
                    fmt::format("it has format {}, and leapfield {} reads up to {}. Use a later version.",
                                format, program_version(), kFormatVersion));
  }
  try {
    Provenance provenance{.input = input_from_toml(file.text("input"), "its input"),
                          .key = static_cast<RandomKey>(file.integer("random_key")),
                          .origin = file.text("origin")};
    if (file.has_attribute("recipe")) {
      provenance.recipe = recipe_from_toml(file.text("recipe"), "its recipe");
      provenance.target_acceptance = file.real("target_acceptance");
    }
    return provenance;
  } catch (const InputError& error) {
    throw FileError(file.path(), error.what());
  }
}

void write_provenance(h5::File& file, const Provenance& provenance) {
  // A file may be moved, and a path need not be valid UTF-8.
  Input input = provenance.input;
  input.run.output.reset();
  file.set_integer("format_version", kFormatVersion);
  file.set_text("leapfield_version", program_version());
  file.set_text("input", to_toml(input));
  file.set_text("action", make_action(input).formula);
  file.set_integer("random_key", static_cast<Index>(provenance.key));
  file.set_text("origin", provenance.origin);
  if (!provenance.recipe) return;
  file.set_text("recipe", to_toml(*provenance.recipe));
  file.set_real("target_acceptance", provenance.target_acceptance);
}

}  // namespace leapfield
