#pragma once

#include "prove/smt/z3.hpp"

namespace lemmacheck::detail {

/// The claim that a problem has no solution. A tactic chooses what to ask of Z3, and this keeps
/// track of what the answers have shown. Whatever the tactic does, it is proved only if it is true.
class Goal {
 public:
  explicit Goal(smt::Problem problem);
  Goal(const Goal&) = default;
  Goal& operator=(const Goal&) = delete;

  bool is_proved() const { return is_proved_; }
  /// What is still open. Its `numbers` are the least precision that is.
  const smt::Problem& problem() const { return problem_; }
  /// The same at that precision alone, where F_s is rounded exactly, with the refinement lemmas.
  smt::Problem least_problem() const;
  const std::vector<std::string>& scripts() const { return scripts_; }

  /// These ask about `problem()` and `least_problem()`, and close what has no solution.
  smt::Result attempt_all(const smt::Method& method);
  smt::Result attempt_least(const smt::Method& method);

  /// Z3 knows a function such as exp only loosely. This adds a refinement lemma, which gives the
  /// exact value of `application` where its operand is `operand`. Returns whether that is new.
  bool refine(const Real& application, const Real& operand);

 private:
  bool has_no_solution(const smt::Result& result);

  smt::Problem problem_;
  std::vector<Formula> refinements_;  // they hold at the least open precision
  std::vector<std::string> scripts_;
  bool is_proved_;
};

/// The problem in one arithmetic. In F_s its unknowns are then on the grid.
smt::Problem in_one_arithmetic(smt::Problem problem, const NumberSystem& numbers);

}  // namespace lemmacheck::detail
