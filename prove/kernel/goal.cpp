#include "prove/kernel/goal.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "prove/kernel/context.hpp"
#include "prove/kernel/function_facts.hpp"
#include "prove/kernel/mentions.hpp"

namespace lemmacheck::detail {

smt::Problem in_one_arithmetic(smt::Problem problem, const NumberSystem& numbers) {
  problem.numbers = numbers;
  problem.is_every_precision = false;
  if (numbers.is_fixed()) problem.grid = Rational::power_of_two(-numbers.precision());
  return problem;
}

smt::Method linear_method(unsigned effort, bool relaxes_integers) {
  return {{.drops_products = true, .relaxes_integers = relaxes_integers},
          [=](const smt::Shape&) { return smt::Strategy{effort}; }};
}

namespace {

// Adds each fact whose subject the formulas mention, or come to mention.
void add_facts_that_matter(std::vector<Formula>& formulas, std::span<const Statement> all) {
  std::vector<bool> is_added(all.size());
  for (std::size_t before = 0; before < formulas.size();) {
    before = formulas.size();
    const RealVector parts = parts_of(formulas, [](const Real& x) { return is_concrete(x); });
    const std::set<Real, ByFormula> mentioned(parts.begin(), parts.end());
    const auto is_mentioned = [&](const Real& x) { return mentioned.contains(x); };
    for (std::size_t k = 0; k < all.size(); ++k) {
      if (is_added[k] || std::ranges::none_of(all[k].subjects, is_mentioned)) continue;
      is_added[k] = true;
      formulas.push_back(all[k].formula);
    }
  }
}

}  // namespace

Goal::Goal(smt::Problem problem) : Goal(std::move(problem), nullptr, 0) {}

Goal::Goal(smt::Problem bare, Context* context, std::size_t known)
    : bare_(std::move(bare)),
      context_(context),
      known_(known),
      is_proved_(std::ranges::any_of(bare_.statements, [](const Formula& statement) {
        return is_concrete(statement) && !statement;
      })) {}

std::vector<Formula> Goal::statements() const {
  std::vector<Formula> all = bare_.statements;
  if (context_ == nullptr) return all;
  const std::span<const Statement> earlier = context_->statements().first(known_);
  for (const Statement& statement : earlier) {
    if (recalls_ && statement.kind != Statement::precondition) all.push_back(statement.formula);
  }
  if (!recalls_ && context_->needs_facts()) add_facts_that_matter(all, earlier);
  return all;
}

const smt::Problem& Goal::problem() const {
  if (with_facts_) return *with_facts_;
  smt::Problem problem = bare_;
  std::vector<Formula>& all = problem.statements = statements();
  const auto add_facts = [&] {
    if (context_->needs_facts())
      std::ranges::copy(
          facts_about_functions(joined({all, mentioned_}), context_->variables(), focus_),
          std::back_inserter(all));
    if (recalls_) std::ranges::copy(laws_of_real_functions(all), std::back_inserter(all));
  };
  if (context_ != nullptr) context_->without_rewrites(add_facts);  // they would ask questions too
  return with_facts_.emplace(std::move(problem));
}

smt::Problem Goal::least_problem() const {
  smt::Problem least = in_one_arithmetic(problem(), bare_.numbers);
  least.statements.insert(least.statements.end(), refinements_.begin(), refinements_.end());
  return least;
}

bool Goal::has_no_solution(const smt::Result& result) {
  if (!result.script.empty()) scripts_.push_back(result.script);
  return result.status == smt::Result::unsatisfiable;
}

smt::Result Goal::attempt_all(const smt::Method& method) {
  smt::Result result = smt::check(problem(), method);
  if (has_no_solution(result)) is_proved_ = true;
  return result;
}

smt::Result Goal::attempt_least(const smt::Method& method) {
  smt::Result result = smt::check(least_problem(), method);
  if (!has_no_solution(result)) return result;
  if (!bare_.is_every_precision) {
    is_proved_ = true;
  } else if (bare_.numbers.precision() < FixedPoint::max_precision) {
    with_facts_->numbers = bare_.numbers = NumberSystem::fixed(bare_.numbers.precision() + 1);
    refinements_.clear();
  }
  return result;
}

bounds::Hypotheses Goal::hypotheses() const {
  return bounds::read_hypotheses(std::span(bare_.statements).first(bare_.statements.size() - 1));
}

bounds::Outcome Goal::attempt_bounds(const bounds::Strategy& strategy,
                                     const bounds::Limits& limits) {
  const bounds::Hypotheses given = hypotheses();
  bounds::Outcome outcome;
  const auto search = [&] { outcome = bounds::cover(given, !failure(), strategy, limits); };
  context_ != nullptr ? context_->without_rewrites(search) : search();
  if (outcome.kind != bounds::Outcome::proved || is_proved_) return outcome;

  // An exception must be a whole input of the proof, so that it can be run.
  const auto is_the_token = [](const Variable& x, const bounds::Token& token) {
    return is_same_formula(x.unknown, token.unknown);
  };
  is_proved_ = outcome.inputs.empty() ||
               (context_ != nullptr &&
                std::ranges::equal(context_->variables(), given.tokens, is_the_token));
  if (is_proved_) exceptions_ = outcome.inputs;
  return outcome;
}

void Goal::rewrite() {
  if (context_ == nullptr) return;
  context_->rewrite(bare_.statements);
  with_facts_.reset();
}

void Goal::recall() {
  recalls_ = true;
  with_facts_.reset();
}

void Goal::mention(const Real& x) {
  if (has_argument(x)) refuse("a tactic cannot mention the argument of a callback");
  mentioned_.push_back(x);
  with_facts_.reset();
}

void Goal::focus() {
  focus_ = parts_of({failure()});
  with_facts_.reset();
}

void Goal::split(const std::vector<Selector>& selectors) {
  Formula are_as_expected = true;
  for (const auto& [part, values] : selectors) {
    if (has_argument(part)) refuse("a tactic cannot mention the argument of a callback");
    Formula has_one = false;
    for (const Rational& value : values) has_one = has_one || part == value;
    are_as_expected = are_as_expected && has_one;
  }
  const auto simplest = [&](const Real& x) {
    return context_ == nullptr ? x : context_->only_value_of(x);
  };
  bare_.statements.back() =
      !are_as_expected || Formula(by_cases(failure(), selectors, bare_.bits, simplest));
  with_facts_.reset();
}

void Goal::forget(const std::function<bool(const Formula&)>& is_chosen) {
  std::vector<Formula>& all = bare_.statements;
  all.erase(std::remove_if(all.begin(), all.end() - 1, is_chosen), all.end() - 1);
  with_facts_.reset();
}

bool Goal::cut(const Formula& lemma, const std::function<void(Goal&)>& tactic) {
  smt::Problem of_the_lemma = bare_;
  of_the_lemma.statements.back() = !lemma;
  const bool is_the_goal = is_same_formula(of_the_lemma.statements.back(), failure());
  Goal part(std::move(of_the_lemma), context_, known_);
  part.recalls_ = recalls_;
  tactic(part);
  if (!part.is_proved() || !part.exceptions_.empty()) return false;

  std::ranges::copy(part.scripts_, std::back_inserter(scripts_));
  bare_.statements.insert(bare_.statements.end() - 1, lemma);
  with_facts_.reset();
  is_proved_ = is_proved_ || is_the_goal;
  return true;
}

bool Goal::cut_by_induction(const Real& property, const Real& limit,
                            const std::function<void(Goal&)>& tactic) {
  if (context_ == nullptr || has_argument(property) || RealNode::of(property)->may_lack_value ||
      !is_surely_whole(limit))
    return false;
  const auto holds_at = [&](const Real& k) { return Formula(apply(Step::applied, property, k)); };
  const Real k = context_->new_local("k", Sort::whole);
  const Formula is_reached = 0 <= k && k <= limit && (k == 0 || holds_at(k - 1));
  if (!cut(!is_reached || holds_at(k), tactic)) return false;
  bare_.statements.end()[-2] = limit < 0 || holds_at(limit);  // in place of that lemma
  return true;
}

bool Goal::refine(const Real& application, const Real& operand) {
  const Step step = step_of(application);
  const bool rises =
      step == Step::exp || step == Step::rounded_exp || step == Step::log || step == Step::erf;
  const bool is_loose =
      rises || step == Step::sin || step == Step::cos || step == Step::is_fraction;
  if (is_concrete(application) || !is_loose || !is_concrete(operand)) return false;
  if (step == Step::log && operand <= 0) return false;
  if (step == Step::rounded_exp && as_fraction(operand) == nullptr) return false;

  const Real& x = RealNode::of(application)->x;
  const Real value = compute(step, operand, step == Step::rounded_exp ? bare_.numbers.bits() : 0);
  const Formula lemma =
      rises ? (x > operand || application <= value) && (x < operand || application >= value)
            : x != operand || application == value;
  if (contains_formula(refinements_, lemma)) return false;
  refinements_.push_back(lemma);
  return true;
}

}  // namespace lemmacheck::detail
