#pragma once

namespace lemmacheck::detail {

/// The last operation of a formula, on the operands x, y and z. The table in operations.cpp says
/// what each does, in this order.
enum class Step {
  // These have no operands.
  fraction,
  pi,
  root_of,
  unknown,
  // Exact arithmetic.
  add,
  subtract,
  multiply,
  divide,
  relu,
  floor,
  sqrt,
  exp,
  log,
  sin,
  cos,
  erf,
  choice,  ///< y if the statement x is true, and otherwise z
  // Functions of a position. See substitution.hpp.
  bound,     ///< the variable of a function in which functions are nested x deep, of the sort y
  function,  ///< the function that takes the variable x to y
  applied,   ///< the function x at y. An unknown word is a function too
  scan,      ///< the state after y steps from z, where step j takes a state s to x(j)(s)
  // Many operations on concrete numbers as one step. See flint/bulk.hpp.
  list,
  dot,
  attention,
  item,
  // F_s.
  largest,      ///< B, at s = x
  grid_step,    ///< 2^-s, at s = x
  rounded,      ///< [x], at s = y. If y is 0 it is x, which must be a fraction
  rounded_exp,  ///< [exp x], at s = y
  // Statements, whose value is 1 or 0.
  at_most,
  equal,
  is_fraction,
  both,
  negation,
};

}  // namespace lemmacheck::detail
