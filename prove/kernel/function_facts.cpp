#include "prove/kernel/function_facts.hpp"

#include <algorithm>

#include "lib/number/formula/substitution.hpp"

namespace lemmacheck::detail {
namespace {

// A word, a sum or a search at a position.
struct Use {
  Step step;
  Real function;
  Real at;
  Real value;

  bool has_the_function_of(const Use& other) const {
    return step == other.step && is_same_formula(function, other.function);
  }

  // These are for a sum or a search.
  const Real& term() const { return RealNode::of(function)->y; }
  Real with_position(const Real& part_of_the_term, const Real& j) const {
    return Substitution({RealNode::of(function)->x}, {j}).value_of(part_of_the_term);
  }
  Real term_at(const Real& j) const { return with_position(term(), j); }
  bool is_a_count() const { return step == Step::sum && is_surely_a_truth(term()); }
};

// The facts of one use bring in others, without end. So they are stated for a few rounds only.
class Facts {
 public:
  Facts(const std::vector<Formula>& statements, const std::vector<Variable>& variables)
      : variables_(variables) {
    for (const int position : {1, 2}) add_position(position);
    for (const Real& part : parts_of(statements)) {
      if (is_application(step_of(part))) add_position(RealNode::of(part)->y);
      if (step_of(part) == Step::unknown && is_surely_whole(part) && kind_of(part) == nullptr)
        add_position(part);
    }
    find_uses_in(statements);
    for (const Use& use : uses_) {
      if (use.step == Step::last) add_position(use.value);
      if (use.step != Step::applied) add_edges_of(use);
    }

    constexpr int rounds = 2;
    std::size_t done = 0;
    for (int round = 0; round < rounds; ++round) {
      for (; done < uses_.size(); ++done) unfold(done);
      find_uses_in(all);
    }
    for (std::size_t k = 0; k < uses_.size(); ++k) bound(k);
  }

  std::vector<Formula> all;

 private:
  // Null unless it is an unknown word.
  const WordKind* kind_of(const Real& name) const {
    for (const Variable& variable : variables_) {
      if (variable.word && is_same_formula(variable.unknown, name)) return &*variable.word;
    }
    return nullptr;
  }

  void add_position(const Real& j) {
    if (seen_positions_.insert(j).second) positions_.push_back(j);
  }

  // A term that asks whether j + c = x stands out at x − c.
  void add_edges_of(const Use& use) {
    const auto is_a_use = [](const Real& part) { return is_application(step_of(part)); };
    for (const Real& part : parts_of({use.term()})) {
      if (step_of(part) != Step::equal) continue;
      RealVector sides = operands_of(part);
      if (has_argument(sides[1])) std::ranges::reverse(sides);
      if (!has_argument(sides[0]) || has_argument(sides[1]) ||
          std::ranges::any_of(parts_of({sides[0]}), is_a_use))
        continue;
      const Real edge = sides[1] - use.with_position(sides[0], 0);
      if (is_surely_whole(edge)) add_position(edge);
    }
  }

  void find_uses_in(const std::vector<Formula>& statements) {
    for (const Real& part : parts_of(statements)) {
      if (is_application(step_of(part)) && seen_uses_.insert(part).second)
        uses_.push_back({step_of(part), RealNode::of(part)->x, RealNode::of(part)->y, part});
    }
  }

  void add(const Formula& condition, const Formula& consequence) {
    const Formula fact = !condition || consequence;
    if (!is_concrete(fact) || !fact) all.push_back(fact);
  }

  // The facts that mention its term.
  void unfold(std::size_t k) {
    const Use& use = uses_[k];
    if (use.step == Step::last) {
      add(use.value >= 1, Formula(use.term_at(use.value)));
      for (const Real& j : positions_) add(use.value < j && j <= use.at, !Formula(use.term_at(j)));
    }
    if (use.step != Step::sum) return;
    const Real term = use.term_at(use.at);
    add(use.at == 1, use.value == term);
    for (const Use& other : uses_) {
      if (other.has_the_function_of(use) && &other != &use)
        add(use.at >= 1 && other.at == use.at - 1, use.value == other.value + term);
    }
    if (!use.is_a_count()) return;
    for (const Real& j : positions_)
      add(1 <= j && j <= use.at && Formula(use.term_at(j)), use.value >= 1);
  }

  // The facts that bring in no other use.
  void bound(std::size_t k) {
    const Use& use = uses_[k];
    if (use.step == Step::applied) add(true, kind_of(use.function)->allows(use.value, use.at));
    if (use.step != Step::applied) add(use.at <= 0, use.value == 0);
    if (use.step == Step::last || use.is_a_count())
      add(true, are_within({use.value}, 0, relu(use.at)));
    for (std::size_t earlier = 0; earlier < k; ++earlier) {
      const Use& other = uses_[earlier];
      if (!other.has_the_function_of(use)) continue;
      add(other.at == use.at, other.value == use.value);
      if (!use.is_a_count()) continue;
      add(other.at <= use.at, are_within({use.value - other.value}, 0, use.at - other.at));
      add(use.at <= other.at, are_within({other.value - use.value}, 0, other.at - use.at));
    }
  }

  const std::vector<Variable>& variables_;
  RealVector positions_;
  std::vector<Use> uses_;
  std::set<Real, ByFormula> seen_positions_, seen_uses_;
};

}  // namespace

std::vector<Formula> facts_about_functions(const std::vector<Formula>& statements,
                                           const std::vector<Variable>& variables) {
  return Facts(statements, variables).all;
}

}  // namespace lemmacheck::detail
