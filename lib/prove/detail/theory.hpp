#pragma once

#include <map>

#include "lib/number/number_system.hpp"
#include "lib/prove/symbolic.hpp"

namespace lemmacheck::detail {

struct Theory;
struct Z3Terms;

struct Expression {
  enum Kind { constant, unknown, sum, product, choice, at_most, equal, is_integer, both, negation };
  Kind kind;
  std::weak_ptr<Theory> theory;
  std::vector<SharedExpression> operands;
  /// In F_s: whether it is surely a multiple of 2^-s, so that rounding can only saturate it.
  bool is_on_grid = false;
  Rational value{};  ///< of a constant
};

/// The values of the unknowns in one solution.
using Assignment = std::map<SharedExpression, Rational>;

/// All that one Solver knows.
struct Theory : std::enable_shared_from_this<Theory> {
  NumberSystem numbers;  ///< the least F_s, if it is about every precision
  bool is_every_precision = false;
  Symbolic largest;  ///< B
  SymbolicVector unknowns;
  std::vector<Formula> ranges;  ///< of B and of the unknowns

  struct Argument {
    std::vector<Formula> hypotheses;
    /// What is known of the unknowns that stand for roots, quotients and rounded values. Some
    /// values always meet these, so they hide no case.
    std::vector<Formula> definitions;
    SymbolicVector rounded;
    std::optional<Symbolic> step;  ///< 2^-s, once a value needs rounding
    Formula is_defined = true;
    std::map<SharedExpression, Symbolic> reciprocals;
    std::shared_ptr<Z3Terms> terms;
  } argument;

  Symbolic fresh(bool is_on_grid);
  Symbolic make(Expression::Kind kind, const SymbolicVector& operands, bool is_on_grid = false);
  bool is_on_grid(const Symbolic& x) const;
  /// Whether a little work shows that it follows from what is assumed so far.
  bool soon_implies(const Formula& p);
  /// Values that meet the ranges, the hypotheses, the definitions and p.
  std::optional<Assignment> solve(const Formula& p, unsigned effort = 100'000'000);
};

/// Throws std::runtime_error if Z3 cannot tell within `effort` of its resource units. That is a
/// count of work, so the answer does not depend on the machine.
std::optional<Assignment> ask_z3(std::shared_ptr<Z3Terms>& terms, const SharedExpression& goal,
                                 const SymbolicVector& unknowns, unsigned effort);

/// Empty if this build has Z3, and otherwise the reason to skip a proof.
std::string without_z3();

}  // namespace lemmacheck::detail
