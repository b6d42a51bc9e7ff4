#pragma once

#include <deque>
#include <map>

#include "lib/number/formula/substitution.hpp"
#include "prove/any_word.hpp"
#include "prove/detail/functions.hpp"
#include "prove/smt/z3_encoding.hpp"

namespace lemmacheck::detail {

/// What an unknown is to a case. Only a proof makes auxiliary ones, so a plain case has none.
enum class Role { element, length, position, auxiliary };

/// A step of a proof for every length, for the message if it does not go through.
struct ProofStep {
  std::string what;
  /// Their values show where it fails.
  std::vector<std::pair<std::string, Real>> named{};
  bool is_of_the_library = false;  ///< and not an assertion of the body
};

/// Ends a body whose hint, or whose use of another claim, did not go through.
class StepFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// All that one Solver knows.
struct Theory : Scope, std::enable_shared_from_this<Theory> {
  explicit Theory(const NumberSystem& least);

  NumberSystem numbers;  ///< the least F_s, if it is about every precision
  Real bits;             ///< s, which may be an unknown, or 0 outside F_s
  RealVector unknowns;
  std::vector<Role> roles;  ///< of each unknown
  /// If it is set, the next unknowns and words are these, and zeros after them.
  std::optional<std::deque<Real>> given;
  std::deque<RealVector> given_words;

  /// Set in a proof for every length. All its words have this one.
  std::optional<Real> length;
  std::vector<UnknownFunction> functions;
  /// A statement that is true of some auxiliary unknowns or sums, whatever the others are. It
  /// matters only to a question that mentions one of them.
  struct Fact {
    RealVector subjects;
    Formula statement;
  };
  std::vector<Fact> facts;

  /// A body that runs on numbers stops at the first thing that has no value, and never comes to a
  /// later hypothesis. So each is "something before it has no value, or it is true".
  std::vector<Formula> hypotheses;
  /// Values that are known to meet them all.
  std::optional<Counterexample> witness;
  /// The needs that are not yet proved, and the statement that all of them are met.
  std::vector<SideCondition> needs;
  Formula is_defined = true;

  /// The values that the hypotheses so far leave to a formula, if they are few.
  std::map<Real, std::optional<Vector>, ByFormula> few_values;
  /// Whether `make` may ask Z3 for a simpler formula. It is off while a query is built, and in
  /// tests of Z3's own encoding.
  bool splits_into_cases = true;

  std::size_t questions = 0;
  /// The first answer that was no proof.
  std::optional<Answer> unproved;
  /// In a proof for every length, the step of that answer, and what would make it fail.
  ProofStep failed_step;
  Formula failure = false;
  /// While the body of a claim that is proved already runs here, its name. Its hypotheses are then
  /// obligations, and its conclusions are known.
  std::optional<std::string> borrowed;
  std::shared_ptr<Z3Context> z3;

  bool is_every_precision() const { return !is_concrete(bits); }
  /// Whether nothing is unknown, so that there is nothing to solve.
  bool has_no_unknowns() const { return is_concrete(bits) && unknowns.empty(); }

  Real next_unknown(Sort sort = Sort::element);
  /// The length is made once, and then returned again.
  Real the_length();
  Real next_position();
  AnyWord next_word(const WordKind& kind);
  Real auxiliary(Sort sort);
  void add_fact(RealVector subjects, const Formula& statement);

  // These two throw std::invalid_argument on another Solver's unknowns.
  void assume(const Formula& hypothesis);
  Answer prove(const Formula& conclusion, unsigned effort, ProofStep about = {"an assertion"});

  /// An obligation of the library's own. Throws StepFailed unless it is proved.
  void show(const Formula& conclusion, ProofStep about);
  /// Whether the hypotheses are soon shown to imply it. False means nothing.
  bool implies(const Formula& statement);
  bool is_positive(const Real& x);

  /// Whether the hypotheses and this statement can all be true.
  Query query_for(const Formula& statement, unsigned effort);

  void require(const SideCondition& side_condition) override;
  Real make(Step step, const Real& x, const Real& y, const Real& z) override;

 private:
  Real new_own_unknown(Role role, Sort sort);
  Real next_in_role(Role role, Sort sort);
  Answer settle(const Formula& conclusion, unsigned effort, ProofStep about);

  std::set<Real, ByFormula> positive_;
};

/// The theory whose unknowns a statement has. Throws std::invalid_argument if there is none.
Theory& theory_of(const Formula& statement);

/// Gives each unknown among these parts its value in the case.
Substitution substitution_at(const Counterexample& values, const RealVector& parts);

}  // namespace lemmacheck::detail
