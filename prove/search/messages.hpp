#pragma once

#include "prove/search/concrete_cases.hpp"
#include "prove/search/thorough.hpp"

// Why a proof did not go through, in words.

namespace lemmacheck::detail {

/// What may be wrong, such as "the hint for layer 1, head 2: two scores may differ".
std::string doubt_of(const Purpose& purpose);

/// The whole reason, for an obligation that is not proved although no concrete case fails.
std::string doubt_about(const Context& context, const Unproved& open, const Inputs& inputs);
/// The goal that remains of such an obligation, and what to try, each on a line of its own.
std::string advice_about(const Context& context, const Unproved& open, const Inputs& inputs);

/// The whole reason, for an obligation that bounds have left open. `place` is where the body
/// computes the value whose bounds were loosest, or empty.
std::string doubt_about_bounds(const Context& context, const Unproved& open, const Inputs& inputs,
                               const std::string& place);

/// The first side condition of the obligation that is false at the values which Z3 found, or null.
const SideCondition* unmet_side_condition(const Obligation& obligation, const smt::Result& found);

/// For a result of `find_witness` that has no values.
std::string why_no_witness(const smt::Result& result);

}  // namespace lemmacheck::detail
