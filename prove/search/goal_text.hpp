#pragma once

#include "prove/search/inputs.hpp"

namespace lemmacheck::detail {

/// A statement of a proof as a claim would write it, with the names of its inputs, such as
/// "sum_up_to(i, j ↦ w[j]·w[j]) ≥ 0". A long one is cut short.
std::string goal_text(const Formula& statement, const Inputs& inputs);

}  // namespace lemmacheck::detail
