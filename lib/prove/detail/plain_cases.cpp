#include "lib/prove/detail/plain_cases.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "lib/prove/detail/find_case.hpp"

namespace lemmacheck::detail {
namespace {

constexpr unsigned effort_for_a_case = 10'000'000;
constexpr std::size_t mixed_cases = 16;
// Up to this many unknowns, every combination of the extremes is tried.
constexpr std::size_t few_unknowns = 2;
// One move towards a target tests the hypotheses at most so often.
constexpr int most_trials = 256;

std::vector<NumberSystem> arithmetics_of(const Theory& theory) {
  if (!theory.is_every_precision) return {theory.numbers};
  // The hypotheses may rule out the least precisions.
  const int least = (theory.witness ? theory.witness->numbers : theory.numbers).precision();
  std::vector<NumberSystem> arithmetics;
  for (const int s : std::set{least, least + 1, 8, 32, FixedPoint::max_precision}) {
    if (least <= s && s <= FixedPoint::max_precision) arithmetics.push_back(NumberSystem::fixed(s));
  }
  return arithmetics;
}

// Whether they are the same formula, which never takes a proof.
bool is_same(const Real& x, const Real& y) {
  const Real difference = x - y;
  return difference.fraction() != nullptr && *difference.fraction() == 0;
}

// The cases in one arithmetic.
class CaseList {
 public:
  CaseList(Theory& theory, NumberSystem numbers)
      : theory_(theory),
        numbers_(std::move(numbers)),
        parts_(theory.terms.parts_of(theory.hypotheses)) {
    if (numbers_.is_fixed()) {
      step_ = Rational::power_of_two(-numbers_.precision());
      largest_ = numbers_.fixed_point().largest();
    }
    extremes_ = {0, step_, -step_, 1, -1, largest_, -largest_};
    if (theory.witness && theory.witness->numbers == numbers_) {
      add(theory.witness->values);
    } else if (!add_one_where(theory.terms.truth(true))) {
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
      return std::ranges::equal(values, other, is_same);
    };
    if (std::ranges::none_of(cases_, is_it)) cases_.push_back(values);
  }

  bool add_one_where(TermId statement) {
    const Search search = find_case_in(numbers_, theory_, statement, effort_for_a_case);
    if (search.result == Search::found) add(search.assignment.values);
    return search.result == Search::found;
  }

  // Those of the statements that these values are not shown to meet.
  std::vector<TermId> unmet(std::vector<TermId> statements, const std::vector<TermId>& parts,
                            const RealVector& values) const {
    try {
      const TermValues truths = evaluate(theory_.terms, parts, {numbers_, values});
      std::erase_if(statements, [&](TermId id) { return truths.at(id) == 1; });
    } catch (const Undecided&) {
      return statements;
    }
    return statements;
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
      if (unmet(theory_.hypotheses, parts_, moved).empty()) {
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

  // |a − b| ≤ distance, for a comparison of a and b.
  TermId is_near_edge(TermId comparison, const Rational& distance) {
    SolverTerms& terms = theory_.terms;
    const auto is_not_far_above = [&](TermId a, TermId b) {
      return terms.make(SolverTerm::at_most,
                        {a, terms.make(SolverTerm::sum, {b, terms.constant(distance)})});
    };
    const std::vector<TermId> sides = terms[comparison].operands;
    return terms.make(SolverTerm::both,
                      {is_not_far_above(sides[0], sides[1]), is_not_far_above(sides[1], sides[0])});
  }

  // Adds cases until each comparison has one within this distance of its edge. Returns those for
  // which there is none.
  std::vector<TermId> add_edges_within(const Rational& distance, std::vector<TermId> comparisons) {
    SolverTerms& terms = theory_.terms;
    std::vector<TermId> wanted;
    for (const TermId id : comparisons) wanted.push_back(is_near_edge(id, distance));
    for (std::size_t seen = 0; !wanted.empty(); ++seen) {
      if (seen == cases_.size()) {
        TermId any = wanted.front();
        for (const TermId id : wanted) any = terms.either(any, id);
        if (!add_one_where(any) || seen == cases_.size()) break;
      }
      wanted = unmet(wanted, terms.parts_of(wanted), cases_[seen]);
    }
    std::erase_if(comparisons, [&](TermId id) {
      return std::ranges::count(wanted, is_near_edge(id, distance)) == 0;
    });
    return comparisons;
  }

  // A strict comparison excludes its edge, and the grid may miss it by several steps.
  void add_edges() {
    std::vector<TermId> comparisons;
    for (const TermId id : parts_) {
      const SolverTerm& term = theory_.terms[id];
      if (term.kind == SolverTerm::at_most || term.kind == SolverTerm::equal)
        comparisons.push_back(id);
    }
    std::erase(comparisons, theory_.terms.truth(true));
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
  std::vector<TermId> parts_;  // of the hypotheses
  // Outside F_s these stand in for 2^-s and B. A score of B² leaves a softmax easy to compare.
  Rational step_ = Rational::power_of_two(-20);
  Rational largest_ = 32;
  RealVector extremes_;
  std::vector<RealVector> cases_;
};

}  // namespace

std::vector<Assignment> plain_cases(Theory& theory) {
  std::vector<Assignment> cases;
  for (const NumberSystem& numbers : arithmetics_of(theory)) {
    const CaseList list(theory, numbers);
    for (const RealVector& values : list.cases()) cases.push_back({numbers, values});
  }
  return cases;
}

}  // namespace lemmacheck::detail
