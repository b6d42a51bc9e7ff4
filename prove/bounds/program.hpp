#pragma once

#include "lib/number/formula/node.hpp"
#include "prove/bounds/box.hpp"
#include "prove/bounds/functions.hpp"

// A formula as a list of instructions on doubles, which any thread may read.

namespace lemmacheck::detail::bounds {

/// An unknown with finitely many values.
struct Token {
  Real unknown;
  Vector values;
};

enum class Operation {
  table,     ///< numbers[value of the variable `index`]
  sum,       ///< constant + Σ numbers[k]·operands[k]
  product,   ///< of two operands
  function,  ///< of one operand
  choice,    ///< the second operand if the first is 1, and the third if it is 0
  softmax,   ///< of the operands. It is no number, and only the next two read it
  weight,    ///< the weight `index` of the softmax that is the operand
  mean,      ///< of the other operands, with the weights of the softmax that is the first
  // Statements, whose value is 1 or 0. The negation of p is the sum 1 − p.
  at_most_zero,
  is_zero,
  both,
};

struct Instruction {
  Operation operation;
  std::vector<Index> operands{};  ///< earlier instructions
  std::vector<Range> numbers{};
  Range constant{};
  Function function{};
  Index index = no_index;
  /// Its value is known to be in this range.
  Range limit = all_reals;
  /// The part of the formula that it was made for. Only the main thread may touch it.
  Real source{};
};

struct Program {
  std::vector<Instruction> instructions;
  std::vector<std::vector<Index>> consumers;  ///< of each instruction
  std::vector<Index> results;
  Domain domain;
  std::vector<Token> tokens;  ///< the first variables of the domain
  bool has_rounding_errors = false;
};

enum class Variables {
  /// Each token is only known to lie between its least value and its largest. That is quick.
  none,
  discrete,
};

/// Its results are these statements. An unknown that is neither one of the tokens nor a rounding
/// error may be any real.
Program compile(const std::vector<Formula>& statements, const std::vector<Token>& tokens,
                Variables variables);

}  // namespace lemmacheck::detail::bounds
