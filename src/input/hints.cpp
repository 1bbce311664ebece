#include "input/hints.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace leapfield {
namespace {

struct Slip {
  std::vector<const char*> patterns;  // as the shell has them
  const char* advice;
};

std::size_t edit_distance(const std::string& from, const std::string& to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t best =
          std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == to[i - 1] ? 0 : 1)});
      diagonal = row[i];
      row[i] = best;
    }
  }
  return row.back();
}

std::string last_part(const std::string& key) { return key.substr(key.rfind('.') + 1); }

}  // namespace

std::string syntax_hint(const std::string& text) {
  static const std::vector<Slip> slips{
      {{"```*"}, "It is the fence of a Markdown code block: remove it."},
      {{"//*", "!*", ";*", "*[0-9\"] !*", "*[0-9\"] //*"}, "A comment starts with #."},
      {{"~*", "$*"},
       "Only a shell expands ~ and $NAME: write the whole path, or give it on the command line."},
      {{"*“*", "*”*", "*„*", "*‘*", "*’*"}, "It has curly quotes: use straight ones (\")."},
      {{"*−*", "*–*"}, "It has a typographic minus or dash: use a hyphen (-)."},
      {{"*\u00a0*"}, "It has a no-break space: use an ordinary one."},
      {{"*[0-9.][dD][-+0-9]*"}, "It has a Fortran exponent: write 1.0e-3 for 1.0d-3."},
      {{"*[[]*[0-9]x[0-9]*", "*[0-9]x[1-9]*"}, "Write extents as a list, such as [16, 16]."},
      {{"*[0-9],[0-9]*"},
       "It has a decimal comma or a thousands separator: write 0.5 for 0,5 and 1000 for 1,000."},
      {{".[0-9]*", "*[-=[, ].[0-9]*", "*[0-9].", "*[0-9].[]eE, ]*"},
       "A decimal point needs a digit on both sides: write 0.5 and 1.0."},
      {{"*=*[0-9][/*^][0-9a-z]*", "*=*[0-9] [/*] [0-9a-z]*"}, "TOML has no arithmetic: write the number."},
      {{"*=*True*", "*=*TRUE*", "*=*False*", "*=*FALSE*"}, "Write true and false in lower case."},
      {{"*=[A-Za-z]*", "*= [A-Za-z]*", "*=*[0-9][smhd]*", "*=*[0-9]:[0-9]*"}, "Text needs double quotes."},
      {{"*[\x80-\xff]*"}, "It has a character outside ASCII, which may look like an ordinary one."},
  };
  const std::string code = text.substr(0, std::min<std::size_t>(text.find('#'), 1000));
  for (const Slip& slip : slips) {
    const auto shows = [&](const char* pattern) { return fnmatch(pattern, code.c_str(), 0) == 0; };
    if (std::ranges::any_of(slip.patterns, shows)) return std::string(" (") + slip.advice + ')';
  }
  return "";
}

std::string nearest_key(const std::string& unknown, const std::vector<std::string>& keys) {
  const std::string typed = excerpt(unknown);
  return *std::ranges::min_element(keys, {}, [&](const std::string& key) {
    return 4 * edit_distance(last_part(typed), last_part(key)) +
           std::min<std::size_t>(edit_distance(typed, key), 7);
  });
}

std::string excerpt(const std::string& text) {
  constexpr std::size_t kLongest = 100;
  std::string start = text.size() > kLongest ? text.substr(0, kLongest) + "..." : text;
  std::ranges::replace_if(start, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  return start;
}

}  // namespace leapfield
