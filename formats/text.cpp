#include "formats/text.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include <boost/locale/utf.hpp>

namespace lemmacheck::detail {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";

// Half a surrogate pair becomes U+FFFD.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  namespace utf = boost::locale::utf;
  if (bytes.size() % 2 != 0) throw InputError(0, "the UTF-16 text is cut short");
  std::u16string units(bytes.size() / 2, 0);
  std::memcpy(units.data(), bytes.data(), bytes.size());
  if (big_endian != (std::endian::native == std::endian::big))
    for (char16_t& unit : units) unit = std::rotl<std::uint16_t>(unit, 8);
  std::string text;
  for (auto unit = units.begin(); unit != units.end(); ++unit) {
    auto next = unit;
    const utf::code_point code = utf::utf_traits<char16_t>::decode(next, units.end());
    if (utf::is_valid_codepoint(code)) unit = next - 1;
    utf::utf_traits<char>::encode(utf::is_valid_codepoint(code) ? code : 0xFFFD,
                                  std::back_inserter(text));
  }
  return text;
}

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace

std::string normalised_text(std::string bytes) {
  // Every format starts with an ASCII character, so a zero beside it means UTF-16 without a mark.
  if (bytes.size() >= 2) {
    const bool big_endian = bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0);
    const bool little_endian = bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0);
    if (big_endian || little_endian) bytes = from_utf16(bytes, big_endian);
  }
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
    line = line.substr(0, line.find('#'));
    std::size_t slashes = line.find("//");
    while (slashes != std::string_view::npos && slashes > 0 && !is_blank(line[slashes - 1]) &&
           line[slashes - 1] != ')' && !line.substr(0, slashes).ends_with(no_break_space))
      slashes = line.find("//", slashes + 1);  // those within a name are part of it
    line = trimmed(line.substr(0, slashes));
    if (!line.empty()) return line;
  }
  return {};
}

}  // namespace lemmacheck::detail
