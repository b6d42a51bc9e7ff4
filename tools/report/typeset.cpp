// Claims are plain text, in which x_i, V_(c+1) and 2^-s stand for subscripts and superscripts.

#include <cctype>
#include <map>

#include "tools/report/report.hpp"

namespace lemmacheck::detail {
namespace {

// The bytes of the letter, digit or prime that the text starts with, or 0.
std::size_t letter_size(std::string_view text) {
  if (text.empty()) return 0;
  if (std::isalnum(static_cast<unsigned char>(text.front())) != 0) return 1;
  const bool is_greek = text.front() == '\xCE' || text.front() == '\xCF';
  if (is_greek) return 2;
  return text.starts_with("ℓ") || text.starts_with("′") ? 3 : 0;
}

// What follows a _ or a ^, and how many bytes it takes. It is empty if there is no script.
struct Script {
  std::string_view text;
  std::size_t size = 0;
};

Script bracketed_script(std::string_view text) {
  constexpr std::size_t longest = 64;
  int depth = 0;
  for (std::size_t i = 0; i < std::min(text.size(), longest); ++i) {
    if (text[i] == '(') ++depth;
    if (text[i] == ')' && --depth == 0) return {text.substr(1, i - 1), i + 1};
  }
  return {};
}

// A longer word, or one that goes on with another _, is part of a name such as layer_norm.
Script script_at(std::string_view text, char mark) {
  constexpr std::size_t most_letters = 3;
  if (text.starts_with('(')) return bracketed_script(text);
  std::size_t size = 0;
  for (const std::string_view minus : {"-", "−"}) {
    if (mark == '^' && text.starts_with(minus)) size = minus.size();
  }
  std::size_t letters = 0;
  for (; letter_size(text.substr(size)) > 0; ++letters) size += letter_size(text.substr(size));
  const bool is_in_a_name =
      mark == '_' && (letters > most_letters || text.substr(size).starts_with('_'));
  return letters == 0 || is_in_a_name ? Script{} : Script{text.substr(0, size), size};
}

// A name such as gate.full_s1 has a dot or another _ earlier in its word.
bool ends_in_a_name(std::string_view before) {
  const std::size_t start = before.find_last_not_of("abcdefghijklmnopqrstuvwxyz0123456789");
  const bool has_letters = start + 1 < before.size();
  return start != std::string_view::npos && has_letters &&
         (before[start] == '.' || before[start] == '_');
}

}  // namespace

std::string escaped(std::string_view text) {
  static const std::map<char, std::string> entities{
      {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}};
  std::string safe;
  for (const char c : printable(text))
    safe += entities.contains(c) ? entities.at(c) : std::string(1, c);
  return safe;
}

std::string typeset(std::string_view text) {
  std::string html;
  std::size_t done = 0;
  for (std::size_t i = 1; i < text.size(); ++i) {
    const char mark = text[i];
    if ((mark != '_' && mark != '^') || text[i - 1] == ' ') continue;
    if (mark == '_' && ends_in_a_name(text.substr(0, i))) continue;
    const Script script = script_at(text.substr(i + 1), mark);
    if (script.size == 0) continue;
    html += fmt::format("{0}<{1}>{2}</{1}>", escaped(text.substr(done, i - done)),
                        mark == '_' ? "sub" : "sup", typeset(script.text));
    i += script.size;
    done = i + 1;
  }
  return html + escaped(text.substr(done));
}

}  // namespace lemmacheck::detail
