// Guesses at what the writer of a faulty input meant.
#pragma once

#include <string>
#include <vector>

namespace leapfield {

/// A sentence, with a space before it, on a usual slip that this line or value shows. Empty if none does.
std::string syntax_hint(const std::string& text);

/// The dotted key that is closest to `unknown`, which may lack its table or be in the wrong one.
std::string nearest_key(const std::string& unknown, const std::vector<std::string>& keys);

/// The start of a user's text, fit for one line of a message.
std::string excerpt(const std::string& text);

}  // namespace leapfield
