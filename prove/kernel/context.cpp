#include "prove/kernel/context.hpp"

#include <algorithm>
#include <utility>

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/substitution.hpp"
#include "prove/kernel/mentions.hpp"
#include "prove/kernel/rewrites.hpp"
#include "prove/kernel/scans.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t index_of_precision = INT64_MAX;
constexpr std::size_t index_of_no_input = INT64_MAX - 1;
constexpr std::size_t most_values = 16;

// A search, such as `last_up_to`, is a statement about all positions. So it gets a fact for each
// position that a question mentions.
bool is_long_or_universal(const Formula& hypothesis) {
  constexpr std::size_t most_parts = 150;
  const RealVector parts = parts_of({hypothesis});
  return parts.size() > most_parts || std::ranges::any_of(parts, [](const Real& part) {
           return step_of(part) == Step::scan && Scan(part).is_a_search();
         });
}

// Gives a variable another value for as long as this exists.
template <class T>
class Replaced {
 public:
  Replaced(T& variable, T value)
      : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  Replaced(const Replaced&) = delete;
  ~Replaced() { variable_ = std::move(before_); }

 private:
  T& variable_;
  T before_;
};

}  // namespace

Context::Context(Private, const NumberSystem& numbers, const Options& options)
    : numbers_(numbers),
      bits_(numbers.is_fixed() ? numbers.bits() : 0),
      options_(options),
      state_{.rewrites = options.rewrites} {
  if (numbers.is_float()) refuse("the solver takes no float, such as {}", numbers.name());
  if (!is_concrete(bits_)) refuse("the s of this arithmetic is another Solver's unknown");
  is_rational = numbers.is_exact();
  smt::set_deadline(session_, options.limits.deadline);
}

std::shared_ptr<Context> Context::create(const NumberSystem& numbers, const Options& options) {
  auto context = std::make_shared<Context>(Private(), numbers, options);
  if (options.is_every_precision && numbers.is_fixed())
    context->bits_ = new_unknown("s", context, Sort::real, 0, index_of_precision);
  return context;
}

bool is_precision(const Real& unknown) { return index_of(unknown) == index_of_precision; }

Context& Context::of(const Real& x) {
  auto* context = dynamic_cast<Context*>(scope_of(x).get());
  if (context == nullptr || has_argument(x))
    refuse(
        "this depends on the argument of a callback, which has no value outside it, or on an "
        "unknown that was listed before the body ran");
  return *context;
}

void Context::require_own(const Real& x) const {
  if (!is_concrete(x) && &of(x) != this) refuse("these unknowns are not all from one Solver");
}

Real Context::new_variable(Sort sort, std::optional<WordKind> word, const std::string& name) {
  const bool is_input = name.empty();
  const std::size_t index = is_input && !word ? state_.inputs++ : index_of_no_input;
  const std::size_t count = state_.variables++;
  state_.has_whole_inputs = state_.has_whole_inputs || (is_input && sort == Sort::whole);
  if (count < variables_.size() && variables_[count].sort == sort) return variables_[count].unknown;

  Real unknown = new_unknown(is_input ? fmt::format("u{}", count + 1) : name, shared_from_this(),
                             sort, bits_, index);
  if (!state_.is_replay) variables_.push_back({unknown, sort, word, is_input});
  return unknown;
}

Real Context::new_input(Sort sort) { return new_variable(sort, {}); }

// With no side condition pending, the hypothesis that lists its values has no other part.
Real Context::new_token() {
  if (state_.tokens == state_.variables) conclude_side_conditions();
  ++state_.tokens;
  return new_input(Sort::real);
}

Real Context::new_rounding_error(const Rational& low, const Rational& high) {
  const std::size_t k = state_.rounding_errors++;
  if (k < rounding_errors_.size() && RealNode::of(rounding_errors_[k])->items[0] == low &&
      RealNode::of(rounding_errors_[k])->items[1] == high)
    return rounding_errors_[k];
  Real error = new_local("error", Sort::real);
  RealNode::of(error)->items = {low, high};
  if (!state_.is_replay) rounding_errors_.push_back(error);
  return error;
}

Real Context::new_local(const std::string& name, Sort sort) {
  return new_unknown(name, shared_from_this(), sort, bits_, index_of_no_input);
}

Real Context::new_word(const WordKind& kind) {
  if (kind.entries == WordKind::symbols && kind.alphabet == 0) refuse("a word needs a symbol");
  return new_variable(kind.entries == WordKind::elements ? Sort::element : Sort::whole, kind);
}

// A concrete run stops at the first thing that has no value, and never comes to a later
// precondition. So each says "something before it has no value, or it is true".
void Context::add_hypothesis(const Formula& statement) {
  if (is_concrete(statement) && statement) return;
  const Formula& added = state_.hypotheses.emplace_back(!state_.is_defined || statement);
  if (state_.has_whole_inputs && is_long_or_universal(added)) state_.costly.insert(added);
  state_.few_values.clear();
}

void Context::add_fact(RealVector subjects, const Formula& statement) {
  require_own(statement);
  state_.statements.push_back(
      {Statement::fact, !state_.is_defined || statement, std::move(subjects)});
}

Obligation Context::obligation_for(const Formula& conclusion, Purpose purpose) {
  require_own(conclusion);
  const Formula failure = !(state_.is_defined && conclusion);
  return {goal_against(failure), std::move(purpose), state_.side_conditions, failure};
}

// Later preconditions only take cases away, so its side conditions need no second proof.
void Context::take_on(Obligation obligation) {
  state_.obligations.push_back(std::move(obligation));
  state_.side_conditions.clear();
  state_.is_defined = true;
}

void Context::assume(const Formula& precondition) {
  require_own(precondition);
  add_hypothesis(precondition);
  state_.statements.push_back({Statement::precondition, precondition});
}

void Context::conclude(const Formula& conclusion, Purpose purpose) {
  if (!is_concrete(conclusion) || !conclusion)
    take_on(obligation_for(conclusion, std::move(purpose)));
  state_.statements.push_back({Statement::conclusion, conclusion});
}

void Context::conclude_side_conditions() {
  if (!state_.side_conditions.empty()) take_on(obligation_for(true, {Purpose::side_conditions}));
}

void Context::conclude_if_proved(const Formula& conclusion,
                                 const std::function<void(Obligation&)>& tactic) {
  Obligation tried = obligation_for(conclusion, {});
  const std::size_t hypotheses = state_.hypotheses.size();
  const std::size_t side_conditions = state_.side_conditions.size();
  without_rewrites([&] { tactic(tried); });
  if (!tried.goal.is_proved()) return;
  if (hypotheses != state_.hypotheses.size() || side_conditions != state_.side_conditions.size())
    refuse("a tactic must not add to the proof");
  take_on(std::move(tried));
  state_.statements.push_back({Statement::conclusion, conclusion});
}

Formula Context::is_of_sort(const Real& x, Sort sort) const {
  if (sort == Sort::whole) return floor(x) == x;
  const bool is_any_real = numbers_.is_real() || (numbers_.is_fixed() && sort == Sort::real);
  return is_any_real ? Formula(true) : detail::apply(Step::rounded, x, bits_) == x;
}

void Context::apply(const Theorem& lemma, const RealVector& inputs, const std::string& name,
                    std::size_t count) {
  const bool covers_this_arithmetic =
      is_concrete(lemma.bits())
          ? is_concrete(bits_) && numbers_ == lemma.numbers()
          : numbers_.is_fixed() && numbers_.precision() >= lemma.numbers().precision();
  if (!covers_this_arithmetic)
    refuse("{} is about {}{}, which leaves out the arithmetic of this proof", name,
           lemma.numbers().name(), is_concrete(lemma.bits()) ? "" : " and above");
  if (!lemma.exceptions().empty()) refuse("{} is not proved at every input", name);
  const Deduction deduction(*this);

  RealVector unknowns;
  RealVector values;
  if (!is_concrete(lemma.bits())) {
    unknowns.push_back(lemma.bits());
    values.push_back(bits_);
  }
  for (std::size_t k = 0; const Variable& variable : lemma.variables()) {
    unknowns.push_back(variable.unknown);
    if (!variable.is_input) {
      values.push_back(
          deduction.new_auxiliary(variable.sort, RealNode::of(variable.unknown)->name));
    } else if (const Real& value = inputs.at(k++); variable.word) {
      const Real j = deduction.new_auxiliary(Sort::whole, "j");
      const Real entry = detail::apply(Step::applied, value, j);
      deduction.require_proof(variable.word->allows(entry, j) && is_of_sort(entry, variable.sort),
                              {Purpose::lemma_domain, name});
      values.push_back(value);
    } else {
      deduction.require_proof(is_of_sort(value, variable.sort), {Purpose::lemma_domain, name});
      values.push_back(variable.sort == Sort::whole ? floor(value) : value);
    }
  }

  Substitution here(unknowns, values);
  for (const Statement& statement : lemma.statements()) {
    if (count-- == 0) break;
    const Formula formula(here.value_of(statement.formula));
    RealVector subjects;
    for (const Real& subject : statement.subjects) subjects.push_back(here.value_of(subject));
    require_own(formula);
    if (statement.kind == Statement::precondition)
      deduction.require_proof(formula, {Purpose::lemma_precondition, name});
    if (statement.kind == Statement::conclusion) add_hypothesis(formula);
    if (statement.kind == Statement::fact) add_fact(std::move(subjects), formula);
  }
  if (!state_.is_replay) std::ranges::copy(lemma.scripts(), std::back_inserter(scripts_of_lemmas_));
}

std::optional<Theorem> Context::theorem() const {
  const auto is_proved = [](const Obligation& each) { return each.goal.is_proved(); };
  if (state_.is_replay || !state_.side_conditions.empty() ||
      !std::ranges::all_of(state_.obligations, is_proved))
    return {};

  Theorem theorem;
  theorem.numbers_ = numbers_;
  theorem.bits_ = bits_;
  theorem.variables_ = variables_;
  theorem.statements_ = state_.statements;
  theorem.scripts_ = scripts_of_lemmas_;
  for (const smt::Result& answer : answers_) {
    if (!answer.script.empty()) theorem.scripts_.push_back(answer.script);
  }
  for (const Obligation& each : state_.obligations) {
    std::ranges::copy(each.goal.scripts(), std::back_inserter(theorem.scripts_));
    std::ranges::copy(each.goal.exceptions(), std::back_inserter(theorem.exceptions_));
  }
  return theorem;
}

Goal Context::goal_against(const Formula& failure) {
  require_own(failure);
  smt::Problem problem{.session = session_,
                       .statements = state_.hypotheses,
                       .bits = bits_,
                       .numbers = numbers_,
                       .is_every_precision = !is_concrete(bits_),
                       .has_unbounded_integers = state_.has_whole_inputs,
                       .wants_script = options_.keeps_scripts};
  problem.statements.push_back(failure);
  return {std::move(problem), this, state_.statements.size()};
}

smt::Problem Context::problem_for(const Formula& statement) {
  return goal_against(statement).problem();
}

smt::Problem Context::short_problem_for(const Formula& statement) {
  Goal goal = goal_against(statement);
  goal.forget([&](const Formula& hypothesis) { return is_costly(hypothesis); });
  return goal.problem();
}

void Context::without_rewrites(const std::function<void()>& run) {
  const Replaced as_written(state_.rewrites, false);
  run();
}

smt::Result Context::recorded(const std::function<smt::Result()>& ask) {
  if (!state_.is_replay) answers_.push_back(ask());
  const std::size_t k = state_.answers++;
  return k < answers_.size() ? answers_[k] : smt::Result();
}

bool Context::implies(const Formula& statement) {
  if (is_concrete(statement)) return statement;
  if (state_.implied.contains(statement)) return true;
  const smt::Result result = recorded([&] {
    return smt::check(short_problem_for(state_.is_defined && !statement),
                      linear_method(1'000'000, true));
  });
  if (result.status == smt::Result::unsatisfiable) state_.implied.insert(statement);
  return result.status == smt::Result::unsatisfiable;
}

std::optional<Vector> Context::few_values_of(const Real& x) {
  if (const auto earlier = state_.few_values.find(x); earlier != state_.few_values.end())
    return earlier->second;
  const Formula mentions_x = tautology_about(x);
  const smt::Result result = recorded([&] {
    return smt::list_values(short_problem_for(state_.is_defined && mentions_x),
                            linear_method(10'000'000, state_.has_whole_inputs), x, most_values);
  });
  std::optional<Vector>& values = state_.few_values[x];
  if (result.status == smt::Result::unsatisfiable) values = result.watched;
  return values;
}

Real Context::only_value_of(const Real& x) {
  const auto [entry, is_new] = only_values_.try_emplace(x, x);
  if (!is_new) return entry->second;
  Goal goal = goal_against(tautology_about(x));
  smt::Problem problem = goal.bare_;
  problem.statements = {goal.failure()};
  const smt::Result result = smt::list_values(problem, linear_method(100'000, true), x, 1);
  if (result.status != smt::Result::unsatisfiable) return x;
  if (!result.script.empty()) scripts_of_lemmas_.push_back(result.script);
  return entry->second = result.watched.at(0);
}

bool Context::has_put_off_rewrites() const {
  return state_.tokens > 0 && state_.tokens == state_.variables && !numbers_.is_fixed();
}

// Each rewrite is an identity where the hypotheses are true and the pending side conditions met.
void Context::rewrite(std::vector<Formula>& statements) {
  const std::vector<Formula>& given = state_.hypotheses;
  if (!options_.rewrites || !has_put_off_rewrites() || statements.size() <= given.size() ||
      !std::equal(given.begin(), given.end(), statements.begin(), is_same_formula))
    return;
  const Replaced now(state_.rewrites, true);
  const Replaced not_put_off(state_.tokens, std::size_t{0});
  const Replaced with_none_pending(state_.is_defined, Formula(true));
  const Replaced with_no_answer_from_before(state_.few_values, {});
  RealVector unknowns;
  for (const Variable& variable : variables_) unknowns.push_back(variable.unknown);
  Substitution made_again(unknowns, unknowns);
  for (Formula& statement : statements) statement = Formula(made_again.value_of(statement));
}

void Context::replay(const std::function<void()>& run, std::function<void(const Real&)> watch) {
  const Replaced from_the_start(
      state_, {.rewrites = options_.rewrites, .is_replay = true, .watch = std::move(watch)});
  run();
}

void Context::require(const SideCondition& side_condition) {
  state_.side_conditions.push_back(side_condition);
  state_.is_defined = state_.is_defined && side_condition.condition;
}

Real Context::make(Step step, const Real& x, const Real& y, const Real& z) {
  ++state_.operations;
  Real result = simplest(step, x, y, z);
  if (state_.watch) state_.watch(result);
  return result;
}

Real Context::simplest(Step step, const Real& x, const Real& y, const Real& z) {
  // An element of the least F_s is an element of all.
  if (step == Step::rounded && as_fraction(x) != nullptr && numbers_.is_fixed() &&
      is_same_formula(y, bits_) && numbers_.contains(*as_fraction(x)))
    return x;
  // A callback's formula must keep each part that may have no value.
  if (!has_argument(x) || !RealNode::of(x)->may_lack_value) {
    if (std::optional<Real> better = by_an_identity(step, x, y)) return *std::move(better);
  }
  const bool may_ask_z3 = state_.rewrites && !has_put_off_rewrites() && !has_argument(x) &&
                          !has_argument(y) && !has_argument(z);
  if (may_ask_z3 && state_.has_whole_inputs) {
    if (std::optional<Real> better = with_the_division_last(*this, step, x, y, z))
      return *std::move(better);
  }
  const Real formula = Scope::make(step, x, y, z);
  return may_ask_z3 ? split_into_cases(*this, formula).value_or(formula) : formula;
}

}  // namespace lemmacheck::detail
