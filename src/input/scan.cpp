#include "input/scan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "input/hints.hpp"
#include "input/keys.hpp"
#include "input/ranges.hpp"
#include "lattice/input_error.hpp"

namespace leapfield {
namespace {

std::string label(const std::string& key, const Value& value) {
  if (value.list() != nullptr) {
    std::string text;
    for (const Value& entry : *value.list()) {
      text += (text.empty() ? "" : key == "lattice.size" ? "x" : ",") + label(key, entry);
    }
    return text;
  }
  if (value.real()) return fmt::format("{}", *value.real());
  std::string text = value.word().value_or("");
  std::erase_if(text, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; });
  return text;
}

struct Axis {
  std::string key;
  Setting setting;
};

bool is_scanned(const Key& key, const Setting& setting) {
  const Value::List* list = setting.value.list();
  if (!key.can_scan() || list == nullptr || list->empty()) return false;
  return setting.is_range || !key.is_list || list->front().list() != nullptr;
}

/// The lattice comes first, so that its points lie together, and the replica last.
std::vector<Axis> find_axes(const Settings& settings) {
  std::vector<Axis> axes;
  for (const Key& key : all_keys()) {
    const auto found = settings.find(key.name);
    if (found != settings.end() && is_scanned(key, found->second)) axes.push_back({key.name, found->second});
  }
  if (const auto found = settings.find("run.replicas"); found != settings.end()) {
    Input input;
    for (const Key& key : all_keys()) {
      if (key.name.starts_with("run.replica")) apply(key, settings, input);
    }
    Value::List numbers(*input.run.replicas);
    for (Index i = 0; i < std::ssize(numbers); ++i) numbers[i].content = input.run.replica + i;
    axes.push_back({"run.replica", {{numbers}, found->second.where}});
  }
  return axes;
}

}  // namespace

void for_each_point(const Settings& settings,
                    const std::function<void(const Settings&, const std::string&)>& use) {
  const std::vector<Axis> axes = find_axes(settings);
  Index points = 1;
  for (const auto& [key, setting] : axes) {
    points *= std::ssize(*setting.value.list());
    if (points > kMaxScanPoints) {
      throw InputError(
          fmt::format("{}: with {}, the scan has more than {} points. Split it into several inputs.",
                      setting.where, key, kMaxScanPoints));
    }
    std::set<std::string> labels;
    for (const Value& value : *setting.value.list()) {
      if (labels.insert(label(key, value)).second) continue;
      throw InputError(fmt::format("{}: {} lists {} twice. For several runs at one point, set run.replicas.",
                                   setting.where, key, excerpt(to_toml(value))));
    }
  }
  Settings one = settings;
  one.erase("run.replicas");
  for (Index point = 0; point < points; ++point) {
    std::string name;
    Index stride = points;
    for (const auto& [key, setting] : axes) {
      const Value::List& values = *setting.value.list();
      stride /= std::ssize(values);
      const Value& value = values[point / stride % std::ssize(values)];
      one[key] = {value, setting.where};
      name +=
          fmt::format("{}{}={}", name.empty() ? "" : "_", key.substr(key.find('.') + 1), label(key, value));
    }
    use(one, name);
  }
}

}  // namespace leapfield
