#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "harness/detail/registry.hpp"
#include "harness/detail/settings.hpp"

// No option is dropped in silence. Two that contradict each other are refused, with
// std::invalid_argument. One that has nothing to act on gets a note, so that one script can serve
// claims of every kind.

namespace lemmacheck::detail {

/// The options of one call by their long names, each with the values that it was given.
using GivenOptions = std::map<std::string, std::vector<std::string>>;

/// Refuses an option that is given twice. Only `--with` may be, once for each name.
void refuse_repeats(const GivenOptions& given);

/// Refuses an option whose key in RC_PARAMS has another value.
void refuse_overridden_params(const GivenOptions& given, const RcParams& params);

/// Refuses a `--with` that is no NAME=VALUE, or names the swept field or that of another.
void refuse_clashing_holds(const std::string& swept, const std::vector<std::string>& held);

/// Refuses a GoogleTest flag that is given twice, or whose variable has another value.
void refuse_clashing_gtest_flags(std::span<char* const> arguments);

/// Notes what in the options and in RC_PARAMS has no effect on a search of these claims.
void note_idle_options(const GivenOptions& given, std::span<const RegisteredClaim* const> claims);

/// Notes that RC_PARAMS has no effect, if it is set.
void note_idle_params(const std::string& reason);

}  // namespace lemmacheck::detail
