// Histories as CSV and as pyerrors' JSON.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>
#include <utility>

#include "report/exports.hpp"
#include "report/output_file.hpp"

namespace leapfield {
namespace {

/// Collects small pieces of text into large ones.
class Printer {
 public:
  explicit Printer(const TextSink& sink) : sink_(sink) {}

  template <class... Arguments>
  void operator()(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(fmt::appender(buffer_), format, std::forward<Arguments>(arguments)...);
    if (buffer_.size() > 1 << 18) flush();
  }
  void flush() {
    sink_({buffer_.data(), buffer_.size()});
    buffer_.clear();
  }

 private:
  const TextSink& sink_;
  fmt::memory_buffer buffer_;
};

/// A spreadsheet takes a cell that starts with = + - or @ for a formula, so such a path starts with "./".
std::string csv_path(const std::string& path) {
  std::string cell = path.find_first_of("=+-@\t\r\n ") == 0 ? "\"./" : "\"";
  for (const char letter : path) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

/// The cells that tell runs apart: the run, its size and the numbers of its action.
std::string run_cells(const SelectedHistory& run, const std::set<std::string>& keys) {
  std::string cells = fmt::format("{},{},", csv_path(run.path.string()), size_name(run.physics.size));
  for (const std::string& key : keys) {
    const auto found = run.physics.action.parameters.find(key);
    if (found != run.physics.action.parameters.end())
      cells += fmt::format("{}", fmt::join(found->second, " "));
    cells += ',';
  }
  return cells + fmt::format("{},", run.physics.action.source);
}

void print_rows(Printer& print, const SelectedHistory& run, const std::string& prefix, int most_components) {
  const History history(run.path);
  std::vector<std::vector<double>> columns;
  columns.reserve(kColumns.size());
  for (const Column& column : kColumns) columns.push_back(run.column(history, column.name));
  const std::string padding(most_components - run.physics.action.components, ',');
  for (Index row = 0; row < run.rows.count; ++row) {
    std::string_view separator = prefix;
    for (const std::vector<double>& column : columns) {
      const Index width = std::ssize(column) / run.rows.count;
      for (Index i = 0; i < width; ++i, separator = ",") print("{}{}", separator, column[row * width + i]);
    }
    print("{}\n", padding);
  }
}

/// pyerrors tells ensembles apart by name, so the name holds all of the physics.
std::string ensemble_name(const Physics& physics) {
  std::string name = describe(physics);
  std::erase_if(name, [](char letter) {
    return letter < ' ' || std::string_view("\"\\|").find(letter) != std::string_view::npos;
  });
  return name;
}

/// A replica is named after its random stream, so that the exports of different runs can be merged.
void print_replicas(Printer& print, const HistoryGroup& group, const std::string& name,
                    std::span<const double> deltas) {
  std::vector<std::pair<RandomKey, std::size_t>> order;
  std::vector<std::size_t> starts{0};
  for (const SelectedHistory& run : group) {
    order.emplace_back(run.key, order.size());
    starts.push_back(starts.back() + run.rows.count);
  }
  std::ranges::sort(order);
  for (const auto& [key, replica] : order) {
    const Rows& rows = group[replica].rows;
    print(R"({}{{"name": "{}|r{:016x}", "deltas": [)", key == order.front().first ? "" : ", ", name, key);
    for (Index i = 0; i < rows.count; ++i)
      print("{}[{},{}]", i == 0 ? "" : ",", rows[i] + 1, deltas[starts[replica] + i]);
    print("]}}");
  }
}

}  // namespace

void export_csv(std::span<const HistoryGroup> groups, const std::filesystem::path& output) {
  static_assert(kColumns.back().per_component, "runs with fewer components leave their last cells empty");
  const bool several = groups.size() > 1 || groups.front().size() > 1;
  std::set<std::string> keys;
  int components = 1;
  for (const HistoryGroup& group : groups) {
    const ActionSettings& action = group.front().physics.action;
    for (const auto& [key, values] : action.parameters) keys.insert(key);
    components = std::max(components, action.components);
  }
  publish_text(output, [&](const TextSink& sink) {
    Printer print(sink);
    if (several) print("run,size,{},source,", fmt::join(keys, ","));
    for (const Column& column : kColumns) {
      if (!column.per_component) print("{},", column.name);
    }
    for (int a = 0; a < components; ++a)
      print("{}_{}{}", kColumns.back().name, a, a + 1 < components ? ',' : '\n');
    for (const HistoryGroup& group : groups) {
      for (const SelectedHistory& run : group)
        print_rows(print, run, several ? run_cells(run, keys) : "", components);
    }
    print.flush();
  });
}

void export_pyerrors(std::span<const HistoryGroup> groups, const std::filesystem::path& output) {
  const auto write = [&](const TextSink& sink) {
    Printer print(sink);
    print(R"({{"program": "leapfield {}", "version": "1.1", "obsdata": [)", program_version());
    std::string_view separator = "\n";
    for (const HistoryGroup& group : groups) {
      const Samples sample = read_samples(group);
      const std::string ensemble = ensemble_name(sample.physics);
      for (const auto& [name, quantity] : observables_of(sample)) {
        const std::vector<double> deltas = quantity.fluctuations(*sample.ensemble);
        if (!std::isfinite(quantity.value() + mean_of(deltas))) continue;
        print(
            R"({}{{"type": "Obs", "layout": "1", "tag": ["{}"], "value": [{}], "data": [{{"id": "{}", "replica": [)",
            std::exchange(separator, ",\n"), name, quantity.value(), ensemble);
        print_replicas(print, group, ensemble, deltas);
        print("]}}]}}");
      }
    }
    print("]}}\n");
    print.flush();
  };
  publish_text(output, write, true);
}

}  // namespace leapfield
