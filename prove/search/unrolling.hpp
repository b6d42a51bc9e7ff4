#pragma once

#include "prove/search/concrete_cases.hpp"

// Z3 knows a scan only loosely while its limit is unknown. At a known length the scan can be
// unrolled into an ordinary formula, which Z3 knows exactly.

namespace lemmacheck::detail {

/// Asks Z3 for a solution that also meets the condition on the length. In a proof for every
/// precision it tries a few of them, from the least upwards.
smt::Result solution_of_length(const Context& context, smt::Problem problem,
                               const Formula& is_of_the_length);

struct Unrolled {
  Formula statement;
  NumberSystem numbers;  ///< the arithmetic in which Z3 chose the positions
};

/// The conjunction of the statements at that length, and at positions that Z3 has chosen. Nothing
/// if it finds no such positions, or if the formula grows too large.
std::optional<Unrolled> unrolled(Context& context, const Inputs& inputs,
                                 const std::vector<Formula>& statements, std::size_t length);

/// Whether Z3 finds the goal false on a word of a few positions. Then no induction will prove it,
/// although the claim may be true and only its hint wrong.
bool fails_on_a_short_word(Context& context, const Inputs& inputs, const Goal& goal);

}  // namespace lemmacheck::detail
