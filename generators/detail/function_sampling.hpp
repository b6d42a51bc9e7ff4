#pragma once

#include <cstddef>
#include <vector>

#include "generators/detail/dice.hpp"
#include "generators/range.hpp"
#include "lib/graph/function.hpp"

namespace lemmacheck::gen::detail {

/// The most rows of a generated function that only a lookup table can compute.
constexpr std::size_t max_listed_rows = 256;

/// Whether this is a named family for which there is no compact approximator.
bool needs_a_table(const Function& function);

/// An arity in the range, usually low, at which a table has at most `max_rows` rows if it can.
std::size_t sample_arity(Dice& dice, Range arity, std::size_t alphabet, std::size_t max_rows);

/// A random table called `table_name`, or a member of a named family, that takes this arity.
Function sample_function(Dice& dice, std::size_t arity, std::size_t alphabet,
                         const std::string& table_name);

/// f without argument i. A table fixes that argument to `value`.
Operation without_argument(const Operation& f, std::size_t i, Symbol value);

/// f on the alphabet without `dropped`, with higher symbols moved down by one.
Operation without_symbol(const Operation& f, Symbol dropped);
/// Where that renumbering sends a symbol. The dropped one becomes 0.
inline Symbol renumbered(Symbol x, Symbol dropped) {
  return x < dropped ? x : x == dropped ? 0 : x - 1;
}

/// Candidates at the same arity and alphabet: named families, lower thresholds, plainer tables.
std::vector<Function> simpler_functions(const Operation& f);

}  // namespace lemmacheck::gen::detail
