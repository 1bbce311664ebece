// Text inside HTML and XML.
#pragma once

#include <string>
#include <string_view>

namespace leapfield {

/// Fit for both text and attributes.
inline std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped += "&#" + std::to_string(static_cast<int>(letter)) + ';';
    }
  }
  return escaped;
}

}  // namespace leapfield
