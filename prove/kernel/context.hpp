#pragma once

#include <deque>
#include <map>

#include "prove/kernel/goal.hpp"
#include "prove/kernel/theorem.hpp"

namespace lemmacheck::detail {

/// Why a goal must be proved. The kernel only passes it on, for the message if it is not.
struct Purpose {
  enum Kind {
    assertion,
    side_conditions,
    // Of a lemma that is applied.
    lemma_domain,
    lemma_precondition,
    // Of a pass at an unknown position.
    position_in_word,
    code_in_range,
    // Of the hint for one head.
    codes_tell_apart,
    target_is_seen,
    target_wins,
    target_has_weight,
    target_leads,
    values_within_spread,
    in_some_class,
    in_one_class,
    class_has_one_score,
    class_has_one_value,
    softmax_is_rational,
    values_have_one_sign,
    softmax_is_defined,
    scores_are_equal,
    invariant_starts,
    invariant_steps,
    // Of an induction.
    property_starts,
    property_steps,
    prompt_and_steps,
    token_is_decoded,
    state_starts,
    state_steps,
    state_ends,
    thought_steps,
  };
  Kind kind = assertion;
  std::string name{};  ///< of the assertion's step, of the lemma, or of a block of the state
  std::size_t layer = 0, head = 0, class_number = 0;
  /// Their values show where it fails.
  std::vector<std::pair<const char*, Real>> named{};
};

/// A conclusion is proved together with the side conditions since the one before it.
struct Obligation {
  Goal goal;
  Purpose purpose;
  std::vector<SideCondition> side_conditions;
  Formula failure;  ///< true exactly where one of them, or the conclusion, is false
};

/// One proof in progress: its variables, its preconditions and its obligations. No sequence of
/// calls to it gives a Theorem that is false.
class Context final : public Scope, public std::enable_shared_from_this<Context> {
  struct Private {};

 public:
  struct Options {
    /// Whether the proof is about every F_s from the given one on.
    bool is_every_precision = false;
    bool keeps_scripts = false;
    /// Whether an operation may be written in a form that Z3 knows better. See rewrites.hpp.
    bool rewrites = true;
    /// For each search by bounds. The deadline holds for Z3 too.
    bounds::Limits limits{};
  };
  static std::shared_ptr<Context> create(const NumberSystem& numbers, const Options& options);
  Context(Private, const NumberSystem& numbers, const Options& options);
  /// The one whose unknowns x has. Throws std::invalid_argument if there is none.
  static Context& of(const Real& x);

  const NumberSystem& numbers() const { return numbers_; }  ///< the least F_s, if s is unknown
  const Real& bits() const { return bits_; }                ///< s, or 0 outside F_s
  const Options& options() const { return options_; }
  const std::shared_ptr<smt::Session>& session() const { return session_; }
  const std::vector<Variable>& variables() const { return variables_; }
  /// Whether a length or a position is among its inputs.
  bool has_whole_inputs() const { return state_.has_whole_inputs; }
  /// Whether it has a length, a word or a variable that a rule made. A problem then needs facts
  /// about those.
  bool needs_facts() const { return state_.variables > state_.inputs || state_.has_whole_inputs; }
  std::span<const Statement> statements() const { return state_.statements; }
  /// The preconditions, and the conclusions of applied lemmas and of inductions, as Z3 gets them.
  const std::vector<Formula>& hypotheses() const { return state_.hypotheses; }
  /// Whether a hypothesis of a proof for every length is so large that most questions should go
  /// without it.
  bool is_costly(const Formula& hypothesis) const { return state_.costly.contains(hypothesis); }

  /// Inputs are numbered from 0 as they are made, words aside. `index_of` gives that number.
  Real new_input(Sort sort);
  /// The same for one that will be assumed to be a symbol. As long as all the inputs are tokens,
  /// bounds may settle the proof without Z3. So outside F_s the rewrites for Z3 are put off.
  Real new_token();
  Real new_word(const WordKind& kind);
  /// An unknown between these two fractions, which stands for the error of one rounding.
  Real new_rounding_error(const Rational& low, const Rational& high);
  bool has_rounding_errors() const { return !rounding_errors_.empty(); }
  /// How many operations on symbolic values there have been.
  std::size_t operations() const { return state_.operations; }
  /// An unknown for one question or one goal, which no statement of the proof mentions.
  Real new_local(const std::string& name, Sort sort);

  // Those that take a formula throw std::invalid_argument if it has another Context's unknowns.

  void assume(const Formula& precondition);
  /// Makes it a conclusion of the Theorem, and so an obligation.
  void conclude(const Formula& conclusion, Purpose purpose);
  /// Makes an obligation of the side conditions since the last one, if there are any.
  void conclude_side_conditions();
  /// Gives the obligation to the tactic at once. If that does not prove it, nothing changes.
  void conclude_if_proved(const Formula& conclusion,
                          const std::function<void(Obligation&)>& tactic);
  /// Takes the first `count` statements of a lemma, with these values for its inputs. The value
  /// of a word is a function. The lemma's preconditions become obligations.
  void apply(const Theorem& lemma, const RealVector& inputs, const std::string& name,
             std::size_t count = SIZE_MAX);

  std::size_t obligations() const { return state_.obligations.size(); }
  const Obligation& obligation(std::size_t k) const { return state_.obligations.at(k); }
  Goal& goal(std::size_t k) { return state_.obligations.at(k).goal; }
  /// Nothing while a goal or a side condition is open.
  std::optional<Theorem> theorem() const;

  /// Whether the hypotheses and this statement can all be true.
  smt::Problem problem_for(const Formula& statement);
  /// The same without the costly hypotheses.
  smt::Problem short_problem_for(const Formula& statement);
  /// True only if the hypotheses imply it. It asks one quick question, so it may miss that they do.
  bool implies(const Formula& statement);
  /// All the values that the hypotheses leave to x, if they are few.
  std::optional<Vector> few_values_of(const Real& x);
  /// The one value that x has at every precision, whatever the hypotheses say, or else x.
  Real only_value_of(const Real& x);
  /// From here on, no operation is rewritten in a way that depends on the hypotheses.
  void stop_rewriting() { state_.rewrites = false; }
  /// The same, only while `run` runs.
  void without_rewrites(const std::function<void()>& run);

  /// Calls `run` as if this were new, except that it hands out the same unknowns and the same
  /// answers of Z3 again. A body without state then gives the very same formulas. Nothing that
  /// happens in `run` counts towards the Theorem. `watch` sees the result of each operation.
  void replay(const std::function<void()>& run, std::function<void(const Real&)> watch = {});

  void require(const SideCondition& side_condition) override;
  Real make(Step step, const Real& x, const Real& y, const Real& z) override;

 private:
  friend class Deduction;
  friend class Goal;

  /// Makes the rewrites that were put off, in the statements of a goal. Nothing changes unless
  /// those start with all the hypotheses.
  void rewrite(std::vector<Formula>& statements);
  bool has_put_off_rewrites() const;
  Real simplest(Step step, const Real& x, const Real& y, const Real& z);

  /// Only a variable that is no input has a name of its own.
  Real new_variable(Sort sort, std::optional<WordKind> word, const std::string& name = "");
  void require_own(const Real& x) const;
  void add_hypothesis(const Formula& statement);
  void add_fact(RealVector subjects, const Formula& statement);
  Goal goal_against(const Formula& failure);
  Obligation obligation_for(const Formula& conclusion, Purpose purpose);
  void take_on(Obligation obligation);
  Formula is_of_sort(const Real& x, Sort sort) const;
  /// The result of `ask`, or in a replay the one that it gave at this point.
  smt::Result recorded(const std::function<smt::Result()>& ask);

  struct State {
    bool rewrites = true;
    bool is_replay = false;
    std::size_t variables = 0, inputs = 0, answers = 0;  // how many were handed out
    std::size_t tokens = 0, rounding_errors = 0, operations = 0;
    bool has_whole_inputs = false;
    std::function<void(const Real&)> watch{};

    std::vector<Statement> statements{};
    std::vector<Formula> hypotheses{};
    std::deque<Obligation> obligations{};
    // The side conditions that are in no obligation yet, and the statement that all of them are
    // met.
    std::vector<SideCondition> side_conditions{};
    Formula is_defined = true;

    std::map<Real, std::optional<Vector>, ByFormula> few_values{};
    std::set<Real, ByFormula> implied{}, costly{};
  };

  NumberSystem numbers_;
  Real bits_;
  Options options_;
  std::shared_ptr<smt::Session> session_ = smt::new_session();
  std::vector<Variable> variables_;
  RealVector rounding_errors_;
  std::vector<smt::Result> answers_;
  std::vector<std::string> scripts_of_lemmas_;
  std::map<Real, Real, ByFormula> only_values_;
  State state_;
};

/// Whether this unknown is the s of a proof for every precision.
bool is_precision(const Real& unknown);

/// What only the kernel's rules about every length may do with a Context.
class Deduction {
 public:
  /// A variable for a value that the rule describes by facts. Its name is for messages.
  Real new_auxiliary(Sort sort, const std::string& name) const {
    return context_.new_variable(sort, {}, name);
  }
  /// Any whole number from `first` to `last`. The range must never be empty where the obligations
  /// so far are true.
  Real any_between(const Real& first, const Real& last, const std::string& name) const {
    Real k = new_auxiliary(Sort::whole, name);
    add_fact({k}, first <= k && k <= last);
    return k;
  }
  /// Some values of the subjects must make it true, whatever the other variables are, as long as
  /// the obligations so far are true.
  void add_fact(RealVector subjects, const Formula& statement) const {
    context_.add_fact(std::move(subjects), statement);
  }
  /// It must follow from the obligations so far.
  void add_consequence(const Formula& statement) const { context_.add_hypothesis(statement); }
  void require_proof(const Formula& conclusion, Purpose purpose) const {
    if (!is_concrete(conclusion) || !conclusion)
      context_.take_on(context_.obligation_for(conclusion, std::move(purpose)));
  }
  bool implies(const Formula& statement) const { return context_.implies(statement); }

 private:
  friend class Context;
  friend class PassAtAnyLength;
  friend class Induction;
  explicit Deduction(Context& context) : context_(context) {}

  Context& context_;
};

}  // namespace lemmacheck::detail
