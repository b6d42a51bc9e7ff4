#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "lib/graph/function.hpp"

namespace lemmacheck::gen::detail {

/// f without argument i. A table fixes that argument to `value`.
Operation without_argument(const Operation& f, std::size_t i, Symbol value);

/// f on the alphabet without `dropped`, with higher symbols moved down by one.
Operation without_symbol(const Operation& f, Symbol dropped);
/// Where that renumbering sends a symbol. The dropped one becomes 0.
inline Symbol renumbered(Symbol x, Symbol dropped) {
  if (x == dropped) return 0;
  return x < dropped ? x : x - 1;
}

/// The table that gives `value` on these arguments and on no others, so that any wrong argument
/// shows. Nothing on one symbol, or if it has too many rows to list.
std::optional<Function> detector(const Word& arguments, Symbol value, std::size_t alphabet);

/// Candidates at the same arity and alphabet: named families, lower thresholds, plainer tables.
std::vector<Function> simpler_functions(const Operation& f);

}  // namespace lemmacheck::gen::detail
