// The half of text.hpp that prepares text for people.

#include <algorithm>
#include <numeric>
#include <utility>

#include "formats/text.hpp"

namespace lemmacheck::detail {
namespace {

bool starts_a_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; }

// The first `columns` characters.
std::string_view front_of(std::string_view text, std::size_t columns) {
  const auto end = std::ranges::find_if(
      text, [&](char byte) { return starts_a_character(byte) && columns-- == 0; });
  return {text.begin(), end};
}

// The fewest edits that turn the text into some part of the name, and then into all of it.
std::pair<std::size_t, std::size_t> edit_distances(std::string_view text, std::string_view name) {
  const auto last_row = [&](std::vector<std::size_t> row) {
    for (const char c : text) {
      std::size_t diagonal = row[0]++;
      for (std::size_t j = 1; j <= name.size(); ++j) {
        const std::size_t replace = diagonal + (c == name[j - 1] ? 0 : 1);
        diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
      }
    }
    return row;
  };
  std::vector<std::size_t> start(name.size() + 1);
  const std::size_t to_part = std::ranges::min(last_row(start));
  std::iota(start.begin(), start.end(), 0);
  return {to_part, last_row(start).back()};
}

}  // namespace

// fmt's debug format does the escaping. It would also escape line ends, tabs, quotes and
// backslashes, so it gets only the runs between those.
std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::string_view run = text.substr(0, text.find_first_of("\n\t\"\\"));
    const std::string quoted = fmt::format("{:?}", run);
    safe.append(quoted, 1, quoted.size() - 2).append(text.substr(run.size(), 1));
    text.remove_prefix(std::min(run.size() + 1, text.size()));
  }
  return safe;
}

std::string on_one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace_if(
      line, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  return line;
}

std::string in_quotes(std::string_view text) {
  const std::string_view front = front_of(text.substr(0, 240), 60);
  return fmt::format("\"{}{}\"", on_one_line(front), front == text ? "" : "…");
}

std::string counted(std::uint64_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string nearest(std::string_view text, const std::vector<std::string>& names) {
  const auto best = std::ranges::min_element(names, {}, [&](const std::string& name) {
    return edit_distances(text.substr(0, 200), name);
  });
  return best == names.end() ? "" : fmt::format("; did you mean {}?", *best);
}

std::size_t columns_of(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_a_character));
}

std::string wrapped(std::string_view text, std::size_t indent, std::size_t width,
                    std::size_t most_lines) {
  const std::size_t room = std::max(width, indent + 2) - indent;
  const std::string safe = on_one_line(text);
  std::string lines;
  for (std::string_view rest = trimmed(safe); !rest.empty(); --most_lines) {
    lines.append(indent, ' ');
    std::string_view line = front_of(rest, room);
    if (line != rest && most_lines == 1) return lines.append(front_of(rest, room - 1)) + "…\n";
    if (const std::size_t blank = rest.rfind(' ', line.size());
        line != rest && blank != std::string_view::npos) {
      line = rest.substr(0, blank);
    }
    lines.append(trimmed(line)) += '\n';
    rest = trimmed(rest.substr(line.size()));
  }
  return lines;
}

}  // namespace lemmacheck::detail
