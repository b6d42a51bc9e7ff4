#pragma once

#include <deque>
#include <map>
#include <unordered_map>
#include <vector>

#include "lib/number/number_system.hpp"

// Formulas in unknowns. Each term has one exact meaning, which `evaluate` computes. What a solver
// is told about it is another matter, and is in z3_encoding.cpp.

namespace lemmacheck::detail {

/// A term's place in its SolverTerms. Its operands come before it, so no walk needs to recurse.
using TermId = std::size_t;

struct SolverTerm {
  enum Kind {
    // Numbers.
    constant,
    unknown,
    largest,  ///< B
    sum,
    product,
    reciprocal,
    root,
    exponential,  ///< in F_s, [exp x]
    rounded,      ///< [x], in F_s only
    choice,       ///< of a statement, the number if it is true, and the number if it is false
    // Statements.
    at_most,
    equal,
    is_fraction,
    both,
    negation,
  };
  Kind kind = constant;
  std::vector<TermId> operands{};
  Real value{};           ///< of a constant
  std::size_t index = 0;  ///< of an unknown, in the order in which they were made
  /// In F_s, whether it is surely a multiple of 2^-s, so that rounding can only saturate it. In the
  /// rationals, whether it is surely a fraction.
  bool is_on_grid = false;

  bool is_irrational() const { return kind == constant && value.fraction() == nullptr; }
};

/// Equal formulas are one term, so they get one value however loosely that is known.
class SolverTerms {
 public:
  /// For every precision, `numbers` is the least.
  explicit SolverTerms(NumberSystem numbers) : numbers_(std::move(numbers)) {}

  TermId constant(const Real& x);
  TermId truth(bool is_true);
  /// A new one each time.
  TermId unknown();
  TermId make(SolverTerm::Kind kind, std::vector<TermId> operands);
  TermId either(TermId p, TermId q);

  const SolverTerm& operator[](TermId id) const { return terms_[id]; }
  std::size_t unknowns() const { return unknowns_; }
  /// These terms and all that they are made of, operands first.
  std::vector<TermId> parts_of(const std::vector<TermId>& wholes) const;

 private:
  TermId add(SolverTerm term);
  TermId irrational(const Real& x);
  bool is_on_grid(SolverTerm::Kind kind, const std::vector<TermId>& operands) const;

  NumberSystem numbers_;
  std::deque<SolverTerm> terms_;
  std::size_t unknowns_ = 0;
  std::map<Rational, TermId> fractions_;
  std::vector<std::pair<Interval, TermId>> irrationals_;
  std::map<std::pair<SolverTerm::Kind, std::vector<TermId>>, TermId> compounds_;
};

/// One arithmetic, and the values of the first unknowns in it.
struct Assignment {
  NumberSystem numbers;
  RealVector values;
};

/// A statement's value is 1 or 0.
using TermValues = std::unordered_map<TermId, Real>;

/// The exact values of `parts`, a result of parts_of. One that needs an unknown with no value is
/// left out. 1/0 and the root of a negative number count as 0, since a Theory keeps its own account
/// of what has no value.
TermValues evaluate(const SolverTerms& terms, const std::vector<TermId>& parts,
                    const Assignment& at);

}  // namespace lemmacheck::detail
