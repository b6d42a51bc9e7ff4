#include "prove/detail/plain_cases.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "prove/detail/find_case.hpp"

namespace lemmacheck::detail {
namespace {

constexpr unsigned effort_for_a_case = 10'000'000;
constexpr std::size_t mixed_cases = 16;
// Up to this many unknowns, every combination of the extremes is tried.
constexpr std::size_t few_unknowns = 2;
// One move towards a target tests the hypotheses at most so often.
constexpr int most_trials = 256;

// The cases in one arithmetic.
class CaseList {
 public:
  CaseList(Theory& theory, NumberSystem numbers)
      : theory_(theory), numbers_(std::move(numbers)), parts_(parts_of(theory.hypotheses)) {
    if (numbers_.is_fixed()) {
      step_ = Rational::power_of_two(-numbers_.precision());
      largest_ = numbers_.fixed_point().largest();
    }
    extremes_ = {0, step_, -step_, 1, -1, largest_, -largest_};
    if (theory.witness && theory.witness->numbers == numbers_) {
      add(theory.witness->values);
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
    const Search search = find_case_in(numbers_, theory_, statement, effort_for_a_case);
    if (search.result == Search::found) add(search.values.values);
    return search.result == Search::found;
  }

  // Whether these values are shown to meet all the statements, which have these parts.
  bool meets(const RealVector& values, const std::vector<Formula>& statements,
             const RealVector& parts) const {
    try {
      Substitution here = substitution_at({numbers_, values}, parts);
      return std::ranges::all_of(statements, [&](const Formula& p) { return here.meets(p); });
    } catch (const Undecided&) {
      return false;
    }
  }

  // Gives `values` as many coordinates of the target as the hypotheses allow: all of a range at
  // once, or else each of its halves in turn.
  void add_towards(RealVector values, const RealVector& target) {
    std::deque<std::pair<std::size_t, std::size_t>> ranges{{0, values.size()}};
    for (int trial = 0; trial < most_trials && !ranges.empty(); ++trial) {
      const auto [first, end] = ranges.front();
      ranges.pop_front();
      RealVector moved = values;
      for (std::size_t i = first; i < end; ++i) moved[i] = target[i];
      if (meets(moved, theory_.hypotheses, parts_)) {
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
        return meets(cases_[seen], {is_near}, parts_of({is_near}));
      });
    }
    return comparisons;
  }

  // A strict comparison excludes its edge, and the grid may miss it by several steps.
  void add_edges() {
    RealVector comparisons;
    for (const Real& part : parts_) {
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

  Theory& theory_;
  NumberSystem numbers_;
  RealVector parts_;  // of the hypotheses
  // Outside F_s these stand in for 2^-s and B. A score of B² leaves a softmax easy to compare.
  Rational step_ = Rational::power_of_two(-20);
  Rational largest_ = 32;
  RealVector extremes_;
  std::vector<RealVector> cases_;
};

}  // namespace

std::vector<NumberSystem> arithmetics_of(const Theory& theory) {
  if (!theory.is_every_precision()) return {theory.numbers};
  // The hypotheses may rule out the least precisions.
  const int least = (theory.witness ? theory.witness->numbers : theory.numbers).precision();
  std::vector<NumberSystem> arithmetics;
  for (const int s : std::set{least, least + 1, 8, 32, FixedPoint::max_precision}) {
    if (least <= s && s <= FixedPoint::max_precision) arithmetics.push_back(NumberSystem::fixed(s));
  }
  return arithmetics;
}

std::vector<Counterexample> plain_cases(Theory& theory) {
  std::vector<Counterexample> cases;
  for (const NumberSystem& numbers : arithmetics_of(theory)) {
    const CaseList list(theory, numbers);
    for (const RealVector& values : list.cases()) cases.push_back({numbers, values});
  }
  return cases;
}

}  // namespace lemmacheck::detail
