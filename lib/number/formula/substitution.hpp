#pragma once

#include <array>
#include <exception>
#include <unordered_map>

#include "lib/number/formula/node.hpp"

// Putting values in place of unknowns, and what rests on that: callbacks as formulas.

namespace lemmacheck::detail {

/// Formulas with values in place of some unknowns. The values may have unknowns of their own, and
/// that of an unknown word is a function.
///
/// Only the chosen side of a `choose` must have a value, and the right side of && only if the left
/// is true. So `choose(x == 0, 0, 1 / x)` has one everywhere.
class Substitution {
 public:
  Substitution(const RealVector& unknowns, const RealVector& values);

  /// Throws std::domain_error if it has no value. If that depends on unknowns, their scope is told.
  Real operator()(const Real& formula);
  /// The same for a formula that is known to have a value.
  Real value_of(const Real& formula);
  /// Nothing if it has no value, or if an unknown is left.
  std::optional<Real> concrete_value(const Real& formula);
  /// Whether it is concrete and true.
  bool meets(const Formula& statement);

 private:
  struct Result {
    Real value;
    Formula has_value = true;
    std::exception_ptr fault{};  ///< set if it is known to have none
  };
  Result result_of(const Real& formula);
  bool may_change(const Real& formula) const;
  bool is_waiting(const Real& formula) const;
  Result finished(const Real& formula) const;
  std::array<const Real*, 3> needed_operands(const RealNode& node) const;
  Result of_choice(const RealNode& node) const;
  Result of_function(RealNode& node) const;
  Result of_operation(const RealNode& node) const;

  RealVector kept_;            // the formulas, so that no node's address is used again
  RealVector partial_values_;  // those that depend on an argument, and may have no value
  bool replaces_only_arguments_;
  std::unordered_map<const RealNode*, Result> results_;
};

using Callback = std::function<RealVector(const RealVector&)>;

/// What a callback gives on these arguments, which `new_argument` made.
Formulas traced(RealVector arguments, const Callback& callback);
/// The same for one that stands for many calls, at different positions. It is called twice, and
/// this throws std::invalid_argument, which names it as `what`, if the two results differ.
Formulas traced_without_state(RealVector arguments, const Callback& callback, const char* what);

// A function of a position is a formula too, and so is a scan up to an unknown limit.

/// The function that takes `variable` to `body`. Equal functions are one formula.
Real function_of(const Real& variable, const Real& body);
/// A callback as a function of a whole number, by `traced_without_state`.
Real traced_function(const std::function<Real(const Real&)>& callback, const char* what);
/// A new argument that ranges over the same numbers as the variable of a function.
Real argument_like(const Real& variable);

/// The function j ↦ (state ↦ next) of a scan, from formulas whose arguments are the state and the
/// whole number j. If the states from `start` on are all whole, or all fractions, it records that.
Real step_function(const Formulas& next, const Real& start);
/// What step j makes of a state.
Real next_state(const Real& step_function, const Real& state, const Real& j);

/// The value of a function. Nothing for an unknown word.
std::optional<Real> evaluated_application(const Real& function, const Real& position);
/// The value of a scan. Nothing if it depends on a symbolic limit in no simple way.
std::optional<Real> evaluated_scan(const Real& step_function, const Real& limit, const Real& start);
/// How many positions there are from 1 to this whole number.
std::size_t positions_up_to(const Real& limit);

}  // namespace lemmacheck::detail
