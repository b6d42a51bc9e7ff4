#pragma once

#include <cstddef>
#include <vector>

#include "generators/detail/dice.hpp"
#include "generators/range.hpp"
#include "lib/graph/function.hpp"

namespace lemmacheck::gen::detail {

/// The most rows of a generated function that only a lookup table can compute.
constexpr std::size_t max_listed_rows = 256;

std::vector<Function> families_that_fit(std::size_t arity, std::size_t alphabet);
Function threshold_function(std::size_t count);

/// Whether this is a named family for which there is no compact approximator.
bool needs_a_table(const Function& function);

/// An arity in the range, usually low, at which a table has at most `max_rows` rows if it can.
std::size_t sample_arity(Dice& dice, Range arity, std::size_t alphabet, std::size_t max_rows);

/// A random table called `table_name`, or a member of a named family, that takes this arity.
Function sample_function(Dice& dice, std::size_t arity, std::size_t alphabet,
                         const std::string& table_name);

}  // namespace lemmacheck::gen::detail
