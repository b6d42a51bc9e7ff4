#pragma once

#include "prove/kernel/context.hpp"
#include "prove/search/inputs.hpp"

// Concrete cases for a proof: to run before it is believed, and to refute a claim whose proof does
// not go through. They depend on nothing but the proof, so they are the same on every run.

namespace lemmacheck::detail {

/// `least` alone, or in a proof for every precision a few F_s from that one to the largest.
std::vector<NumberSystem> arithmetics_from(const NumberSystem& least, const Context& context);
/// The inputs among the values that Z3 found. One that it was not asked about is 0.
Counterexample case_of(const smt::Result& found, const Context& context);

/// A check of a proof runs a few cases, and a search for a counterexample runs many.
enum class Breadth { check, search };

/// Cases at which a wrong proof is likely to show. `witness` is the result of `find_witness`.
///
/// Without a length they meet the preconditions, and have the least and large precisions, 0, ±1,
/// ±B, one step of the grid, and the edge of each comparison in a precondition.
std::vector<Counterexample> concrete_cases(Context& context, const Inputs& inputs,
                                           const smt::Result& witness, Breadth breadth);
/// Cases at which Z3 doubts an obligation. `found` is the result of `settle`. The search for words
/// stops at about the length `longest`.
std::vector<Counterexample> suspected_cases(Context& context, const Inputs& inputs,
                                            const Obligation& obligation, const smt::Result& found,
                                            std::size_t longest);

}  // namespace lemmacheck::detail
