#include <map>
#include <random>
#include <sstream>

#include "formats/circuits.hpp"
#include "formats/text.hpp"
#include "harness/detail/names.hpp"
#include "tools/cli/commands.hpp"

namespace lemmacheck::detail {

std::uint64_t parse_seed(std::string_view text) {
  if (text != "random") return parse_count("--seed, unless it is \"random\",", text, 0, UINT64_MAX);
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

std::chrono::milliseconds parse_duration(std::string_view option, std::string_view text) {
  static const std::map<std::string_view, double> milliseconds_in{
      {"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"h", 3.6e6}};
  constexpr double year = 365 * 24 * 3.6e6;
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  const auto unit = milliseconds_in.find(text.substr(number.size()));
  std::istringstream digits{std::string(number)};
  double amount = 0;
  const bool is_read = digits >> amount && digits.eof() && unit != milliseconds_in.end();
  const double total = is_read ? amount * unit->second : 0;
  if (total >= 1 && total <= year)
    return std::chrono::milliseconds(static_cast<std::int64_t>(total));
  refuse("{} must be a time above 0 with its unit, such as 30s, 10m or 2h, not {}", option,
         in_quotes(text));
}

Subject parse_subject(std::string_view text) {
  std::vector<std::string> names;
  for (const auto& [subject, name] : subject_names) {
    if (name == text) return subject;
    names.emplace_back(name);
  }
  throw std::invalid_argument("unknown subject " + in_quotes(text) + nearest(text, names));
}

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto index = parse_natural(text.substr(0, slash));
  const auto count =
      slash == std::string::npos ? std::nullopt : parse_natural(text.substr(slash + 1));
  if (!index || !count || *index < 1 || *index > *count || *count > max_shards)
    refuse("--shard must be I/N with 1 ≤ I ≤ N ≤ {}, not {}", max_shards, in_quotes(text));
  return {*index, *count};
}

Word parse_symbols(std::string_view text, std::size_t alphabet, std::size_t inputs) {
  text = trimmed(text);
  const bool has_commas = text.find(',') != std::string::npos;
  const bool has_blanks = text.find_first_of(" \t\n") != std::string::npos;
  // On a small alphabet blanks only group digits. On a large one they separate whole symbols.
  const bool is_by_digit = !has_commas && (alphabet <= 10 || (!has_blanks && inputs != 1));
  Word word;
  for (bool more = !text.empty(); more;) {
    const std::string_view item =
        text.substr(0, is_by_digit ? 1 : text.find_first_of(has_commas ? "," : " \t\n"));
    const auto symbol = parse_natural(trimmed(item));
    if (!symbol) {
      refuse("input {} is {}, which is not a symbol; write symbols as 0110 or as 0,11,3",
             word.size() + 1, in_quotes(item));
    }
    if (word.size() == max_nodes)
      refuse("the input is too long: it is past the limit of {} symbols", max_nodes);
    word.push_back(*symbol);
    more = item.size() < text.size();
    if (more) text = trimmed(text.substr(item.size() + (has_commas ? 1 : 0)));
  }
  return word;
}

std::string symbols_text(const Word& word, std::size_t alphabet) {
  return fmt::format("{}", fmt::join(word, alphabet > 10 ? "," : ""));
}

}  // namespace lemmacheck::detail
