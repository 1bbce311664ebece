// Work that may fail on some ranks only, made to fail on all.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "lattice/communicator.hpp"

namespace leapfield {

/// Calls `work`, which must not throw before it has done its part of anything collective. If it throws on any
/// rank, every rank throws the message of the lowest such rank, as an InputError if it was one. Collective.
void together(const Communicator& communicator, const std::function<void()>& work);

/// As `together`, with only the root doing the work.
void on_root(const Communicator& communicator, const std::function<void()>& work);

/// Gives every rank the text that `make` returns on the root. Fails as `together` does. Collective.
std::string from_root(const Communicator& communicator, const std::function<std::string()>& make);

/// The same for a list of paths, so that all ranks see one moment of a folder that is changing.
std::vector<std::filesystem::path> paths_from_root(
    const Communicator& communicator, const std::function<std::vector<std::filesystem::path>()>& list);

}  // namespace leapfield
