#include "tools/cli/conflicts.hpp"

#include <algorithm>
#include <cctype>

#include "formats/text.hpp"
#include "harness/detail/suite.hpp"
#include "tools/text/terminal.hpp"

namespace lemmacheck::detail {
namespace {

// "--gtest_filter" has GTEST_FILTER.
std::string variable_of_flag(std::string_view flag) {
  std::string variable(flag.substr(2));
  for (char& c : variable) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return variable;
}

}  // namespace

void refuse_repeats(const GivenOptions& given) {
  for (const auto& [option, values] : given) {
    if (values.size() < 2 || option == "--with") continue;
    if (values[0] == values[1]) refuse("{} is given twice", option);
    refuse("{} is given twice, as {} and as {}", option, in_quotes(values[0]),
           in_quotes(values[1]));
  }
}

void refuse_overridden_params(const GivenOptions& given, const RcParams& params) {
  static const std::map<std::string, std::string> keys{{"--seed", "seed"},
                                                       {"--cases", "max_success"}};
  for (const auto& [option, key] : keys) {
    if (!given.contains(option) || !params.contains(key)) continue;
    const std::string& value = given.at(option).front();
    if (parse_natural(value) != parse_natural(params.at(key))) {
      refuse("{} {} contradicts {}={} in RC_PARAMS; give only one", option, value, key,
             params.at(key));
    }
  }
}

void refuse_clashing_holds(const std::string& swept, const std::vector<std::string>& held) {
  std::map<std::string, std::string> seen;
  for (const std::string& pair : held) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos) refuse("--with takes NAME=VALUE, not {}", in_quotes(pair));
    const std::string name = pair.substr(0, equals);
    if (name == swept) {
      refuse("--with {} holds {}, which is the field that is swept; --values chooses its values",
             pair, name);
    }
    if (!seen.emplace(name, pair).second)
      refuse("--with {} and --with {} both hold {}", seen.at(name), pair, name);
  }
}

void refuse_clashing_gtest_flags(std::span<char* const> arguments) {
  GivenOptions given;
  for (const std::string_view argument : arguments) {
    if (!argument.starts_with("--gtest_")) continue;
    const std::size_t equals = argument.find('=');
    const std::string_view flag = argument.substr(0, equals);
    const std::string_view value = flag == argument ? "1" : argument.substr(equals + 1);
    given[std::string(flag)].emplace_back(value);
    const std::string variable = variable_of_flag(flag);
    if (const std::string set = environment(variable.c_str()); !set.empty() && set != value)
      refuse("{} contradicts {}={}; give only one", argument, variable, set);
  }
  refuse_repeats(given);
}

void note_idle_options(const GivenOptions& given, std::span<const RegisteredClaim* const> claims) {
  if (parse_rc_params(environment("RC_PARAMS")).contains("reproduce"))
    tell("RC_PARAMS: reproduce is for an ordinary property, so these claims run in full");
  const auto is_sampled = [](const RegisteredClaim* claim) {
    return claim->spec.evidence == Evidence::sampled;
  };
  if (std::ranges::any_of(claims, is_sampled)) return;
  for (const char* option : {"--seed", "--cases", "--time"}) {
    if (given.contains(option))
      tell(fmt::format("{} has no effect here, since no claim is sampled", option));
  }
}

void note_idle_params(const std::string& reason) {
  if (!trimmed(environment("RC_PARAMS")).empty())
    tell("RC_PARAMS has no effect here, since " + reason);
}

}  // namespace lemmacheck::detail
