#pragma once

#include <exception>
#include <unordered_map>

#include "lib/number/detail/node.hpp"

namespace lemmacheck::detail {

/// Formulas with values in place of some unknowns. The values may have unknowns of their own.
///
/// Only the chosen side of a `choose` must have a value, and the right side of && only if the left
/// is true. So `choose(x == 0, 0, 1 / x)` has one everywhere.
class Substitution {
 public:
  Substitution(const RealVector& unknowns, const RealVector& values);

  /// Throws std::domain_error if it has no value. If that depends on unknowns, their scope is told.
  Real operator()(const Real& formula);
  /// Nothing if it has no value, or if an unknown is left.
  std::optional<Real> known_value(const Real& formula);
  /// Whether it is known to be true.
  bool meets(const Formula& statement);

 private:
  struct Result {
    Real value;
    Formula has_value = true;
    std::exception_ptr lack{};  ///< set if it is known to have none
  };
  Result result_of(const Real& formula);
  bool is_waiting(const Real& formula) const;
  Result finished(const Real& formula) const;
  const Real* next_operand(const RealNode& node) const;
  Result of_choice(const RealNode& node) const;
  Result of_operation(const RealNode& node) const;

  RealVector kept_;  // the formulas, so that no node's address is used again
  std::unordered_map<const RealNode*, Result> results_;
};

}  // namespace lemmacheck::detail
