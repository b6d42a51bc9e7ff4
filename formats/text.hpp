#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "lib/detail/names.hpp"
#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {

/// A fault in the text of a file. Line 0 stands for the file as a whole.
class InputError : public std::invalid_argument {
 public:
  InputError(std::size_t line, const std::string& cause)
      : std::invalid_argument(line == 0 ? cause : "line " + std::to_string(line) + ": " + cause) {}
};

/// Throws an InputError at a line, or has a reader fail where it is.
template <class Place, class... Values>
[[noreturn]] void refuse_at(const Place& place, fmt::format_string<Values...> cause,
                            Values&&... values) {
  const std::string text = fmt::format(cause, std::forward<Values>(values)...);
  if constexpr (std::is_integral_v<Place>)
    throw InputError(place, text);
  else
    place.fail(text);
}

/// Runs `read`, and puts the file's name in front of any complaint about its input.
template <class Read>
auto naming_file(const std::string& name, Read read) {
  try {
    return read();
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(name + ": " + error.what());
  }
}

/// UTF-8 text as people save it, without a byte order mark and with LF for every line end. Throws
/// InputError on a zero byte, which no text in UTF-8 has.
std::string normalised_text(std::string bytes);

/// Without spaces, tabs, line ends and no-break spaces at either end.
std::string_view trimmed(std::string_view text);
/// In ASCII lower case.
std::string lower_case(std::string_view text);

/// With every run of digits padded, so that plain comparison puts "B.9" before "B.10".
std::string natural_order_key(std::string_view text);

/// A whole number in decimal digits and nothing else.
std::optional<std::uint64_t> parse_natural(std::string_view text);

/// The lines of a text that hold more than blanks and a comment from `#` or `//` onwards.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// The next such line, trimmed and without its comment.
  std::optional<std::string_view> next();
  /// The number, from 1, of the line last read.
  std::size_t number() const { return number_; }
  /// What follows that line.
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

// Text for people.

/// With control characters, invisible ones and invalid UTF-8 escaped, so that text from a user can
/// neither drive a terminal nor disguise a line. Line ends and tabs stay.
std::string printable(std::string_view text);
/// The same, with blanks in place of line ends and tabs.
std::string on_one_line(std::string_view text);
/// In quotes for a message, and cut short if it is long.
std::string in_quotes(std::string_view text);
/// "1 case", "2 cases".
std::string counted(std::uint64_t count, const std::string& noun);
/// "; did you mean …?", with the name that is nearest to the text. Empty if there are no names.
std::string nearest(std::string_view text, const std::vector<std::string>& names);

/// The columns that printable text takes, at one for each code point.
std::size_t columns_of(std::string_view text);

/// The text made printable, in lines of at most `width` columns that start with `indent` blanks.
/// A word is broken only if it is longer than a line. Past `most_lines`, it ends in "…".
std::string wrapped(std::string_view text, std::size_t indent, std::size_t width,
                    std::size_t most_lines = SIZE_MAX);

/// The enumerator that a reader's text names. Otherwise the reader fails.
template <class Enum, std::size_t Count>
Enum read_name(const auto& in, const Names<Enum, Count>& names) {
  std::vector<std::string_view> known;
  for (const auto& [value, name] : names) {
    if (name == in.text()) return value;
    known.push_back(name);
  }
  refuse_at(in, "unknown value {}; expected one of {}", in_quotes(in.text()),
            fmt::join(known, ", "));
}

}  // namespace lemmacheck::detail
