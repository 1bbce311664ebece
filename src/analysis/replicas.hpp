// Sorting what the user names into ensembles, each of independent chains with one physics.
#pragma once

#include <filesystem>

#include "analysis/samples.hpp"
#include "storage/provenance.hpp"

namespace leapfield {

/// As `find_runs`, but a run that is named twice is refused.
std::vector<std::filesystem::path> distinct_runs(const std::vector<std::string>& paths);

Physics physics_of(const Input& input);

/// Throws the InputError for two sources that would count the same samples twice.
[[noreturn]] void refuse_shared_stream(const std::filesystem::path& first,
                                       const std::filesystem::path& second);

/// Sorts `members`, which each have a `physics`, into lists of equal physics, in order of appearance.
template <class Member>
std::vector<std::vector<Member>> group_by_physics(std::vector<Member> members) {
  std::vector<std::vector<Member>> groups;
  for (Member& member : members) {
    auto group =
        std::ranges::find_if(groups, [&](const auto& held) { return held[0].physics == member.physics; });
    if (group == groups.end()) group = groups.emplace(group);
    group->push_back(std::move(member));
  }
  return groups;
}

}  // namespace leapfield
