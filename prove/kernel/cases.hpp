#pragma once

#include "lib/number/formula/node.hpp"

namespace lemmacheck::detail {

/// A part of a formula, and the values that it is expected to have.
struct Selector {
  Real part;
  Vector values;
};

/// The formula as a decision diagram that tests the selectors in this order. Its leaves are what
/// the formula gives in each case, so they are concrete as far as it depends on the selectors
/// alone. It equals the formula wherever each selector has one of its values. `simplest` is given
/// the leaves that have no unknown but `bits`, and must return an equal formula for each.
///
/// Throws std::domain_error if some case has no value, or if the diagram grows too large.
Real by_cases(const Real& formula, const std::vector<Selector>& selectors, const Real& bits,
              const std::function<Real(const Real&)>& simplest);

}  // namespace lemmacheck::detail
