// A page of tables and figures, as one HTML file that needs no other.
#include "report/page.hpp"

#include <fmt/format.h>

#include <map>

#include "report/markup.hpp"
#include "report/output_file.hpp"

namespace leapfield {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: white; max-width: 90rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; overflow-wrap: anywhere; }
h2 { font-size: 1.15rem; display: inline; }
h3 { font-size: 1rem; margin: 1.5rem 0 0.5rem; overflow-wrap: anywhere; }
section > details { border-top: 1px solid #ccc; padding: 0.6rem 0; }
summary { cursor: pointer; }
.warning { background: #fff4e0; border-left: 4px solid #e69f00; padding: 0.4rem 0.8rem; }
.tables { display: flex; flex-wrap: wrap; gap: 1rem 3rem; align-items: start; margin: 1rem 0; overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
caption { text-align: left; font-weight: 600; white-space: pre-line; padding-bottom: 0.3rem; }
th, td { text-align: left; padding: 0.1rem 1.1rem 0.1rem 0; white-space: nowrap; }
th { border-bottom: 1px solid #999; font-weight: 500; color: #555; }
.figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)); gap: 1.5rem; }
figure { margin: 0; }
figure svg { width: 100%; height: auto; }
figure svg image { image-rendering: pixelated; }
figcaption, footer { font-size: 0.85rem; color: #555; }
footer { margin-top: 2rem; }
</style>
)";

/// Turns each figure's links into downloads of what the page already holds.
constexpr std::string_view kDownloads = R"js(<script>
for (const figure of document.querySelectorAll("figure")) {
  const [picture, script] = figure.querySelectorAll("figcaption a");
  picture.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(figure.querySelector("svg"))]));
  script.href = URL.createObjectURL(new Blob([figure.querySelector("pre").textContent]));
}
</script>
)js";

using Drawings = std::map<const Plot*, std::string>;

Drawings draw_all(const Page& page) {
  std::vector<const Plot*> plots;
  for (const Section& section : page.sections) {
    for (const Part& part : section.parts) {
      for (const Plot& plot : part.plots) {
        if (!plot.is_empty()) plots.push_back(&plot);
      }
    }
  }
  Drawings drawings;
  for (std::string& svg : draw(plots)) drawings.emplace(plots[drawings.size()], std::move(svg));
  return drawings;
}

std::string to_html(const Table& table) {
  std::string html = fmt::format("<table>\n<caption>{}</caption>\n", escape_markup(table.title));
  for (const std::vector<std::string>& row : table.rows) {
    html += "<tr>";
    for (const std::string& cell : row)
      html += fmt::format("<{0}>{1}</{0}>", &row == &table.rows.front() ? "th" : "td", escape_markup(cell));
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

std::string to_html(const Part& part, const Drawings& drawings) {
  std::string html = part.heading.empty() ? "" : fmt::format("<h3>{}</h3>\n", escape_markup(part.heading));
  for (const std::string& text : part.warnings)
    html += fmt::format("<p class=\"warning\">{}</p>\n", escape_markup(text));
  html += "<div class=\"tables\">\n";
  for (const Table& table : part.tables) html += to_html(table);
  html += "</div>\n";
  for (const std::string& text : part.paragraphs) html += fmt::format("<p>{}</p>\n", escape_markup(text));
  html += "<div class=\"figures\">\n";
  for (const Plot& plot : part.plots) {
    if (plot.is_empty()) continue;
    html += fmt::format(R"(<figure id="{0}">{1}
<figcaption>{2} <a download="{0}.svg">SVG</a> · <a download="{0}.gp">data and script</a></figcaption>
<pre hidden>{3}</pre></figure>
)",
                        plot.name(), drawings.at(&plot), escape_markup(plot.caption()),
                        escape_markup(plot.script()));
  }
  return html + "</div>\n";
}

}  // namespace

void write_page(const Page& page, const std::filesystem::path& output,
                const std::filesystem::path& figure_folder) {
  const Drawings drawings = draw_all(page);
  publish_text(output, [&](const TextSink& write) {
    write(kHead);
    write(fmt::format("<title>{0}</title>\n</head>\n<body>\n<h1>{0}</h1>\n", escape_markup(page.title)));
    for (const Section& section : page.sections) {
      write(fmt::format("<section><details{}><summary><h2>{}</h2></summary>\n",
                        section.is_folded ? "" : " open", escape_markup(section.heading)));
      for (const Part& part : section.parts) write(to_html(part, drawings));
      write("</details></section>\n");
    }
    write(fmt::format("<footer>leapfield {}</footer>\n{}</body>\n</html>\n", program_version(), kDownloads));
  });
  if (figure_folder.empty()) return;
  for (const Drawings::value_type& drawing : drawings) {
    const std::string stem = (figure_folder / drawing.first->name()).string();
    publish_text(stem + ".svg", [&](const TextSink& write) { write(drawing.second); });
    publish_text(stem + ".gp", [&](const TextSink& write) { write(drawing.first->script()); });
  }
}

}  // namespace leapfield
