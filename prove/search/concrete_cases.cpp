#include "prove/search/concrete_cases.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "prove/search/concrete_words.hpp"
#include "prove/search/tactics.hpp"

namespace lemmacheck::detail {
namespace {

constexpr unsigned effort_for_a_case = 10'000'000;
constexpr std::size_t mixed_cases = 16;
// Up to this many unknowns, every combination of the extremes is tried.
constexpr std::size_t few_unknowns = 2;
// One move towards a target tests the preconditions at most so often.
constexpr int most_trials = 256;
constexpr std::size_t operations_of_a_large_body = 5'000;

RealVector numbers_among_inputs(const Context& context) {
  RealVector unknowns;
  for (const Variable& variable : context.variables()) {
    if (variable.is_input && !variable.word) unknowns.push_back(variable.unknown);
  }
  return unknowns;
}

// The cases in one arithmetic.
class CaseList {
 public:
  CaseList(Context& context, NumberSystem numbers, const smt::Result& witness)
      : context_(context), numbers_(std::move(numbers)), unknowns_(numbers_among_inputs(context)) {
    if (numbers_.is_fixed()) {
      step_ = Rational::power_of_two(-numbers_.precision());
      largest_ = numbers_.fixed_point().largest();
    }
    extremes_ = {0, step_, -step_, 1, -1, largest_, -largest_};
    if (witness.status == smt::Result::satisfiable && witness.numbers == numbers_) {
      add(case_of(witness, context).values);
    } else if (!add_one_where(true)) {
      return;
    }
    add_extremes();
    add_edges();
    add_mixtures();
  }

  const std::vector<RealVector>& cases() const { return cases_; }

 private:
  void add(const RealVector& values) {
    const auto is_it = [&](const RealVector& other) {
      return std::ranges::equal(values, other, is_same_formula);
    };
    if (std::ranges::none_of(cases_, is_it)) cases_.push_back(values);
  }

  bool add_one_where(const Formula& statement) {
    const smt::Result result = find_values(
        in_one_arithmetic(context_.problem_for(statement), numbers_), effort_for_a_case);
    if (result.status == smt::Result::satisfiable) add(case_of(result, context_).values);
    return result.status == smt::Result::satisfiable;
  }

  // Whether these values are shown to meet all the statements.
  bool meets(const RealVector& values, const std::vector<Formula>& statements) const {
    try {
      Substitution here = substitution_at(
          {.numbers = numbers_, .unknowns = unknowns_, .values = values}, context_.bits());
      return std::ranges::all_of(statements, [&](const Formula& p) { return here.meets(p); });
    } catch (const Undecided&) {
      return false;
    }
  }

  // Gives `values` as many coordinates of the target as the preconditions allow: all of a range at
  // once, or else each of its halves in turn.
  void add_towards(RealVector values, const RealVector& target) {
    std::deque<std::pair<std::size_t, std::size_t>> ranges{{0, values.size()}};
    for (int trial = 0; trial < most_trials && !ranges.empty(); ++trial) {
      const auto [first, end] = ranges.front();
      ranges.pop_front();
      RealVector moved = values;
      for (std::size_t i = first; i < end; ++i) moved[i] = target[i];
      if (meets(moved, context_.hypotheses())) {
        values = std::move(moved);
      } else if (end - first > 1) {
        ranges.emplace_back(first, (first + end) / 2);
        ranges.emplace_back((first + end) / 2, end);
      }
    }
    add(values);
  }

  void add_extremes() {
    const RealVector start = cases_.front();
    for (const Real& x : extremes_) add_towards(start, RealVector(start.size(), x));
    if (start.size() != few_unknowns) return;
    for (const Real& x : extremes_) {
      for (const Real& y : extremes_) add_towards(start, {x, y});
    }
  }

  static Formula is_near_edge(const Real& comparison, const Rational& distance) {
    const RealVector sides = operands_of(comparison);
    return are_within({sides[0] - sides[1]}, -distance, distance);
  }

  // Adds cases until each comparison has one within this distance of its edge. Returns those for
  // which there is none.
  RealVector add_edges_within(const Rational& distance, RealVector comparisons) {
    for (std::size_t seen = 0; !comparisons.empty(); ++seen) {
      if (seen == cases_.size()) {
        Formula is_near_any = false;
        for (const Real& each : comparisons)
          is_near_any = is_near_any || is_near_edge(each, distance);
        if (!add_one_where(is_near_any) || seen == cases_.size()) break;
      }
      std::erase_if(comparisons, [&](const Real& each) {
        const Formula is_near = is_near_edge(each, distance);
        return meets(cases_[seen], {is_near});
      });
    }
    return comparisons;
  }

  // A strict comparison excludes its edge, and the grid may miss it by several steps.
  void add_edges() {
    RealVector comparisons;
    for (const Real& part : parts_of(context_.hypotheses())) {
      if (step_of(part) == Step::at_most || step_of(part) == Step::equal)
        comparisons.push_back(part);
    }
    for (const int steps : {0, 1, 4, 64})
      comparisons = add_edges_within(steps * step_, std::move(comparisons));
  }

  // Each coordinate of an earlier case stays, moves by a step, or goes to an extreme.
  void add_mixtures() {
    std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): the same on every run
    const std::size_t earlier = cases_.size();
    for (std::size_t mixed = 0; mixed < mixed_cases; ++mixed) {
      const RealVector start = cases_[earlier - 1 - mixed % earlier];
      RealVector target;
      for (const Real& x : start) {
        const std::size_t pick = random() % (extremes_.size() + 3);
        const int steps = static_cast<int>(pick) - 1;
        target.push_back(pick < 3 ? numbers_.nearest(x + steps * step_) : extremes_[pick - 3]);
      }
      add_towards(start, target);
    }
  }

  Context& context_;
  NumberSystem numbers_;
  RealVector unknowns_;
  // Outside F_s these stand in for 2^-s and B. A score of B² leaves a softmax easy to compare.
  Rational step_ = Rational::power_of_two(-20);
  Rational largest_ = 32;
  RealVector extremes_;
  std::vector<RealVector> cases_;
};

// A run of a large body takes seconds, so it gets only a few cases. Random tokens differ from each
// other, and so show more than the extremes do.
std::vector<Counterexample> random_tokens(const Context& context, const Inputs& inputs) {
  constexpr std::size_t operations_in_all = 100'000;
  constexpr std::size_t most_cases = 4;
  const std::size_t wanted =
      std::clamp<std::size_t>(operations_in_all / context.operations(), 1, most_cases);
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): the same on every run
  std::vector<Counterexample> cases;
  for (int trial = 0; trial < most_trials && cases.size() < wanted; ++trial) {
    RealVector values;
    for (const Input& input : inputs) values.emplace_back(random() % input.kind.alphabet);
    Substitution here(numbers_among_inputs(context), values);
    if (std::ranges::all_of(context.hypotheses(), [&](const Formula& p) { return here.meets(p); }))
      cases.push_back({context.numbers(), values});
  }
  return cases;
}

}  // namespace

std::vector<NumberSystem> arithmetics_from(const NumberSystem& least, const Context& context) {
  if (is_concrete(context.bits())) return {least};
  const int first = least.precision();
  std::vector<NumberSystem> arithmetics;
  for (const int s : std::set{first, first + 1, 8, 32, FixedPoint::max_precision}) {
    if (first <= s && s <= FixedPoint::max_precision) arithmetics.push_back(NumberSystem::fixed(s));
  }
  return arithmetics;
}

Counterexample case_of(const smt::Result& found, const Context& context) {
  Counterexample result{found.numbers, RealVector(numbers_among_inputs(context).size())};
  for (std::size_t k = 0; k < found.unknowns.size(); ++k) {
    const std::size_t index = index_of(found.unknowns[k]);
    if (index < result.values.size()) result.values[index] = found.values[k];
  }
  return result;
}

std::vector<Counterexample> concrete_cases(Context& context, const Inputs& inputs,
                                           const smt::Result& witness, Breadth breadth) {
  if (context.has_whole_inputs())
    return word_cases(context, inputs, breadth == Breadth::check ? 16 : 400);
  const auto is_a_token = [](const Input& input) { return input.role == Input::token; };
  if (context.operations() > operations_of_a_large_body && is_concrete(context.bits()) &&
      std::ranges::all_of(inputs, is_a_token)) {
    std::vector<Counterexample> cases = random_tokens(context, inputs);
    if (cases.empty() && witness.status == smt::Result::satisfiable)
      cases.push_back(case_of(witness, context));
    return cases;
  }
  // The preconditions may rule out the least precisions.
  const bool has_witness = witness.status == smt::Result::satisfiable;
  std::vector<Counterexample> cases;
  for (const NumberSystem& numbers :
       arithmetics_from(has_witness ? witness.numbers : context.numbers(), context)) {
    const CaseList list(context, numbers, witness);
    for (const RealVector& values : list.cases()) cases.push_back({numbers, values});
  }
  return cases;
}

std::vector<Counterexample> suspected_cases(Context& context, const Inputs& inputs,
                                            const Obligation& obligation, const smt::Result& found,
                                            std::size_t longest) {
  if (context.has_whole_inputs()) return suspected_words(context, inputs, obligation, longest);
  if (found.status != smt::Result::satisfiable) return {};
  return {case_of(found, context)};
}

}  // namespace lemmacheck::detail
