// A page of tables and figures, as one HTML file that needs no other.
#pragma once

#include <filesystem>

#include "report/figures.hpp"
#include "report/tables.hpp"

namespace leapfield {

/// Its text may be anything: it is escaped.
struct Part {
  std::string heading;
  std::vector<std::string> warnings;
  std::vector<std::string> paragraphs;
  Tables tables;
  Plots plots;
};

struct Section {
  std::string heading;
  bool is_folded = false;
  std::vector<Part> parts;
};

struct Page {
  std::string title;
  std::vector<Section> sections;
};

/// Draws the figures. With `figure_folder`, also keeps each there as NAME.svg and NAME.gp.
void write_page(const Page& page, const std::filesystem::path& output,
                const std::filesystem::path& figure_folder);

}  // namespace leapfield
