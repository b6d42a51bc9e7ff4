#pragma once

#include "prove/bounds/cover.hpp"
#include "prove/kernel/cases.hpp"
#include "prove/smt/z3.hpp"

namespace lemmacheck::detail {

class Context;

/// The claim that some statements cannot all be true. The last of them is the failure of what is to
/// be proved. A tactic chooses what to ask of Z3, and this keeps track of what the answers have
/// shown. Whatever the tactic does, it is proved only if it is true.
class Goal {
 public:
  /// For a problem that has all its facts.
  explicit Goal(smt::Problem problem);
  Goal(const Goal&) = default;
  Goal& operator=(const Goal&) = delete;

  bool is_proved() const { return is_proved_; }
  const Formula& failure() const { return bare_.statements.back(); }
  /// The hypotheses, the failure, and the facts about the values that the rules have made.
  std::vector<Formula> statements() const;
  /// What is still open, with the facts about words and scans too. Its `numbers` are the least
  /// precision that is open.
  const smt::Problem& problem() const;
  /// The same at that precision alone, where F_s is rounded exactly, with the refinement lemmas.
  smt::Problem least_problem() const;
  const std::vector<std::string>& scripts() const { return scripts_; }

  /// These ask about `problem()` and `least_problem()`, and close what has no solution.
  smt::Result attempt_all(const smt::Method& method);
  smt::Result attempt_least(const smt::Method& method);

  /// The unknowns whose values its hypotheses list, and what else those say.
  bounds::Hypotheses hypotheses() const;
  /// Tries to cover their values with boxes in which bounds prove it.
  bounds::Outcome attempt_bounds(const bounds::Strategy& strategy, const bounds::Limits& limits);
  /// The values of those unknowns at which it is not proved, since it depends on rounding errors.
  const std::vector<RealVector>& exceptions() const { return exceptions_; }
  /// Makes the rewrites of rewrites.hpp, if the context has put them off and has no later
  /// hypothesis.
  void rewrite();

  /// Z3 knows a function such as exp only loosely. This adds a refinement lemma, which gives the
  /// exact value of `application` where its operand is `operand`. Returns whether that is new.
  bool refine(const Real& application, const Real& operand);

  /// Adds the conclusions and all the facts that came before this goal, and the laws of exp and
  /// log.
  void recall();
  /// Adds the facts about the words and the scans in x.
  void mention(const Real& x);
  /// Leaves out most facts about searches, such as `last_up_to`. It keeps those about the positions
  /// at which a search reads an entry of a word that the failure reads too.
  void focus();
  /// Writes the failure `by_cases`. If a selector has none of its values, that is a failure too.
  void split(const std::vector<Selector>& selectors);
  /// Leaves out the hypotheses that are chosen.
  void forget(const std::function<bool(const Formula&)>& is_chosen);
  /// Gives the tactic a goal with the same hypotheses, which is to prove the lemma. If it does, the
  /// lemma becomes a hypothesis. Returns whether it did.
  bool cut(const Formula& lemma, const std::function<void(Goal&)>& tactic);
  /// The same for the property at the limit, if that is not below 0. The tactic's goal is that any
  /// k from 0 to the limit has the property, if it is 0 or k − 1 has it.
  bool cut_by_induction(const Real& property, const Real& limit,
                        const std::function<void(Goal&)>& tactic);

 private:
  friend class Context;
  Goal(smt::Problem bare, Context* context, std::size_t known);
  bool has_no_solution(const smt::Result& result);

  smt::Problem bare_;           // without any fact
  Context* context_ = nullptr;  // which has the facts, if there are any
  std::size_t known_ = 0;       // how many of the context's statements came before this goal
  bool recalls_ = false;
  RealVector focus_;
  RealVector mentioned_;
  mutable std::optional<smt::Problem> with_facts_;
  std::vector<Formula> refinements_;  // they hold at the least open precision
  std::vector<std::string> scripts_;
  std::vector<RealVector> exceptions_;
  bool is_proved_;
};

/// The problem in one arithmetic. In F_s its unknowns are then on the grid.
smt::Problem in_one_arithmetic(smt::Problem problem, const NumberSystem& numbers);

/// A method that tells Z3 nothing about products of unknowns, so that a question never takes long.
smt::Method linear_method(unsigned effort, bool relaxes_integers = false);

}  // namespace lemmacheck::detail
