#pragma once

#include "prove/detail/theory.hpp"

namespace lemmacheck::detail {

/// Z3 is slow on products and quotients, and knows little of functions such as exp. But in a
/// construction their operands often take only a few values, as a mask or a token does. This
/// writes such an operation as a choice among its exact results.
///
/// The result equals the formula wherever the hypotheses so far are met and both have a value.
/// There is none if the operation is linear already, or if its operands take many values.
std::optional<Real> split_into_cases(Theory& theory, const Real& formula);

}  // namespace lemmacheck::detail
