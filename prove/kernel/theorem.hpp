#pragma once

#include "lib/number/formula/node.hpp"
#include "prove/kernel/word_kind.hpp"

namespace lemmacheck::detail {

/// An unknown of a proof.
struct Variable {
  Real unknown;
  Sort sort;
  /// If it is set, the unknown is a function from the whole numbers to entries of this kind.
  std::optional<WordKind> word{};
  /// Otherwise a rule made it, to stand for a value that it describes by facts.
  bool is_input = true;
};

struct Statement {
  enum Kind {
    precondition,
    conclusion,
    /// Some values of its subjects, which are no inputs, make it true.
    fact,
  };
  Kind kind;
  Formula formula;
  RealVector subjects{};
};

/// For all values of its variables, in the arithmetic and at every precision that it covers, each
/// conclusion is true where the preconditions and facts before it are. All that was computed on the
/// way has a value there.
///
/// Only a Context can make one, and only once each of its goals is proved.
class Theorem {
 public:
  /// The least F_s, if `bits()` is an unknown.
  const NumberSystem& numbers() const { return numbers_; }
  const Real& bits() const { return bits_; }
  const std::vector<Variable>& variables() const { return variables_; }
  const std::vector<Statement>& statements() const { return statements_; }
  /// Values of its variables of which it says nothing, since the result there depends on rounding
  /// errors. Everywhere else it holds whatever those errors are.
  const std::vector<RealVector>& exceptions() const { return exceptions_; }
  /// The questions to Z3 that it rests on, in SMT-LIB 2, if its Context kept them.
  const std::vector<std::string>& scripts() const { return scripts_; }

 private:
  friend class Context;
  Theorem() = default;

  NumberSystem numbers_;
  Real bits_;
  std::vector<Variable> variables_;
  std::vector<Statement> statements_;
  std::vector<RealVector> exceptions_;
  std::vector<std::string> scripts_;
};

}  // namespace lemmacheck::detail
