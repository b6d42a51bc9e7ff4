#pragma once

#include <algorithm>

#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {

/// Whether x is one of these formulas. It compares how they are written, and not their values.
template <std::ranges::range Range>
bool contains_formula(const Range& formulas, const Real& x) {
  return std::ranges::any_of(formulas, [&](const Real& each) { return is_same_formula(each, x); });
}

/// Whether the variable occurs in the formula, or in the body of a function within it.
inline bool mentions(const Real& formula, const Real& variable) {
  return std::ranges::any_of(parts_of({formula}), [&](const Real& part) {
    return is_same_formula(part, variable) ||
           (step_of(part) == Step::function &&
            contains_formula(RealNode::of(part)->items, variable));
  });
}

/// A statement that is always true. A problem that includes it gets all the facts about x.
inline Formula tautology_about(const Real& x) { return x <= 0 || x > 0; }

}  // namespace lemmacheck::detail
