#pragma once

#include "lib/number/real.hpp"

// A mask of −10^9 leaves weights such as exp(−10^9), so two numbers that would tie under a mask of
// −∞ differ in a digit that no interval reaches. These functions decide such ties. On any other
// numbers, and on unknowns, they are the library's own operations.

namespace lemmacheck::python {

/// The sign of x − y, or nothing if it is left to the library.
std::optional<int> order_behind_a_mask(const Real& x, const Real& y);

Real floor_behind_a_mask(const Real& x);

}  // namespace lemmacheck::python
