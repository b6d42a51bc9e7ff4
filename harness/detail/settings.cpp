#include "harness/detail/settings.hpp"

#include <climits>

#include "formats/text.hpp"
#include "harness/detail/suite.hpp"
#include "harness/detail/workers.hpp"

namespace lemmacheck::detail {
namespace {

void check_param(const std::string& key, const std::string& value) {
  // The least and the most of each. Past a size of 100, RapidCheck shifts by more than a word.
  static const std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> ranges{
      {"seed", {0, UINT64_MAX}},    {"max_success", {1, INT_MAX}},
      {"max_size", {0, 100}},       {"max_discard_ratio", {0, 10'000}},
      {"noshrink", {0, 1}},         {"verbose_progress", {0, 1}},
      {"verbose_shrinking", {0, 1}}};
  if (key == "reproduce") {
    // RapidCheck's reader trusts the string, so it gets a process of its own.
    const auto read = [&](const Worker& worker) {
      worker.send(reproduced_ids(value).empty() ? "" : "read");
    };
    if (run_workers(1, {std::chrono::seconds(5)}, read).front().last_message.empty())
      refuse("reproduce is not a string that RapidCheck printed");
  } else if (const auto range = ranges.find(key); range != ranges.end()) {
    parse_count(key, value, range->second.first, range->second.second);
  } else {
    std::string names;
    for (const auto& known : ranges) names += known.first + ", ";
    refuse("unknown key {}; the keys are {}reproduce", in_quotes(key), names);
  }
}

}  // namespace

std::uint64_t parse_count(std::string_view option, std::string_view text, std::uint64_t least,
                          std::uint64_t most) {
  const auto number = parse_natural(text);
  if (number >= least && number <= most) return *number;
  refuse("{} must be a whole number from {} to {} in plain digits, not {}", option, least, most,
         in_quotes(text));
}

RcParams parse_rc_params(std::string_view text) {
  return naming_file("RC_PARAMS", [&] {
    RcParams params;
    for (text = trimmed(text); !text.empty(); text = trimmed(text)) {
      const std::string pair(text.substr(0, text.find_first_of(" \t\n")));
      text.remove_prefix(pair.size());
      const std::size_t equals = pair.find('=');
      if (equals == std::string::npos)
        throw std::invalid_argument(in_quotes(pair) + " is not of the form key=value");
      const std::string key = pair.substr(0, equals);
      std::string value = pair.substr(equals + 1);
      if (value.size() >= 2 && value.find_first_of("\"'") == 0 && value.back() == value.front())
        value = value.substr(1, value.size() - 2);
      check_param(key, value);
      if (!params.emplace(key, value).second) throw std::invalid_argument(key + " is given twice");
    }
    const auto is_on = [&](const char* key) {
      return params.contains(key) && parse_natural(params.at(key)) == 1;
    };
    if (is_on("noshrink") && is_on("verbose_shrinking"))
      refuse("verbose_shrinking=1 shows the shrinking, so it excludes noshrink=1");
    return params;
  });
}

Settings settings_from(const RcParams& params) {
  const auto number = [&](const std::string& key) {
    return params.contains(key) ? parse_natural(params.at(key)) : std::nullopt;
  };
  Settings settings;
  SearchSettings& search = settings.search;
  search.seed = number("seed").value_or(search.seed);
  search.cases = number("max_success");
  search.max_size = static_cast<int>(number("max_size").value_or(search.max_size));
  search.max_discard_ratio = number("max_discard_ratio").value_or(search.max_discard_ratio);
  search.shrink = number("noshrink") != 1;
  settings.verbose_progress = number("verbose_progress") == 1;
  settings.verbose_shrinking = number("verbose_shrinking") == 1;
  if (const std::string no_saved = environment("LEMMACHECK_NO_SAVED"); !no_saved.empty())
    settings.tries_saved_cases = parse_count("LEMMACHECK_NO_SAVED", no_saved, 0, 1) == 0;
  return settings;
}

}  // namespace lemmacheck::detail
