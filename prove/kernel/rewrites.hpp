#pragma once

#include "prove/kernel/context.hpp"

// Formulas that Z3 knows better. Each equals the operation's result wherever the context's
// hypotheses are met and the operation has a value. Each gives nothing if it does not apply.

namespace lemmacheck::detail {

/// x/2^-s, the sine and the cosine of a whole multiple of π, and the exponential of a sum that has
/// whole multiples of logarithms in it.
std::optional<Real> by_an_identity(Step step, const Real& x, const Real& y);

/// A mean over n positions divides everything by n. With that division put last, as in
/// ReLU(k/n − i/n) = ReLU(k − i)/n, the rest is linear.
std::optional<Real> with_the_division_last(Context& context, Step step, const Real& x,
                                           const Real& y, const Real& z);

/// Z3 is slow on products and quotients, and knows little of functions such as exp. But in a
/// construction their operands often take only a few values, as a mask or a token does. This
/// writes such an operation as a choice among its exact results.
std::optional<Real> split_into_cases(Context& context, const Real& formula);

}  // namespace lemmacheck::detail
