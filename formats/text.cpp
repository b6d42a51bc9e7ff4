#include "formats/text.hpp"

#include <algorithm>
#include <charconv>

namespace lemmacheck::detail {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// A "//" within a name, such as a path, starts no comment.
std::string_view without_comment(std::string_view line) {
  line = line.substr(0, line.find('#'));
  for (auto at = line.find("//"); at != std::string_view::npos; at = line.find("//", at + 1)) {
    const std::string_view before = line.substr(0, at);
    if (before.empty() || is_blank(before.back()) || before.ends_with(')') ||
        before.ends_with(no_break_space))
      return before;
  }
  return line;
}

}  // namespace

std::string normalised_text(std::string bytes) {
  if (bytes.find('\0') != std::string::npos)
    throw InputError(0, "it has zero bytes, as UTF-16 and binary files do; save it as UTF-8 text");
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (bytes.ends_with('\x1A')) bytes.pop_back();  // the end-of-file mark of DOS
  if (bytes.find('\r') == std::string::npos) return bytes;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] == '\r' && bytes[i + 1] == '\n') continue;
    bytes[kept++] = bytes[i] == '\r' ? '\n' : bytes[i];
  }
  bytes.resize(kept);
  return bytes;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space)))
    text.remove_prefix(is_blank(text.front()) ? 1 : no_break_space.size());
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space)))
    text.remove_suffix(is_blank(text.back()) ? 1 : no_break_space.size());
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string natural_order_key(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  std::string key;
  while (!text.empty()) {
    const std::string_view number = text.substr(0, text.find_first_not_of(digits));
    key += number.empty() ? std::string(1, text.front()) : fmt::format("{:0>8}", number);
    text.remove_prefix(std::max<std::size_t>(number.size(), 1));
  }
  return key;
}

std::optional<std::uint64_t> parse_natural(std::string_view text) {
  std::uint64_t value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end) return {};
  return value;
}

std::optional<std::string_view> Lines::next() {
  while (!rest_.empty()) {
    std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    ++number_;
    line = trimmed(without_comment(line));
    if (!line.empty()) return line;
  }
  return {};
}

}  // namespace lemmacheck::detail
