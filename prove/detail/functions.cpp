#include "prove/detail/functions.hpp"

#include <algorithm>
#include <utility>

#include "lib/detail/refuse.hpp"
#include "prove/detail/theory.hpp"

namespace lemmacheck::detail {
namespace {

// A function at a position.
struct Use {
  const UnknownFunction& function;
  Real at;
  Real value;

  bool is(Fold fold) const { return !function.word && function.fold == fold; }
  bool is_a_count() const { return is(Fold::sum) && is_statement(step_of(function.term)); }
  Real term_at(const Real& j) const { return Substitution({bound_position()}, {j})(function.term); }
};

// The facts of one use bring in others, without end. So they are stated for a few rounds only.
class Facts {
 public:
  Facts(const std::vector<UnknownFunction>& functions, const std::vector<Formula>& statements)
      : functions_(functions) {
    for (const int position : {1, 2}) add_position(position);
    for (const Real& part : parts_of(statements)) {
      if (step_of(part) == Step::applied) add_position(RealNode::of(part)->y);
      if (step_of(part) == Step::unknown && is_surely_whole(part) && !function_named(part))
        add_position(part);
    }
    find_uses_in(statements);
    for (const Use& use : uses_) {
      if (use.is(Fold::last)) add_position(use.value);
      if (!use.function.word) add_edges_of(use.function.term);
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
  const UnknownFunction* function_named(const Real& name) const {
    const auto is_it = [&](const UnknownFunction& f) { return is_same_formula(f.name, name); };
    const auto found = std::ranges::find_if(functions_, is_it);
    return found == functions_.end() ? nullptr : &*found;
  }

  void add_position(const Real& j) {
    if (seen_positions_.insert(j).second) positions_.push_back(j);
  }

  // A term that asks whether j + c = x stands out at x − c.
  void add_edges_of(const Real& term) {
    const auto is_a_use = [](const Real& part) { return step_of(part) == Step::applied; };
    for (const Real& part : parts_of({term})) {
      if (step_of(part) != Step::equal) continue;
      RealVector sides = operands_of(part);
      if (has_argument(sides[1])) std::ranges::reverse(sides);
      if (!has_argument(sides[0]) || has_argument(sides[1]) ||
          std::ranges::any_of(parts_of({sides[0]}), is_a_use))
        continue;
      const Real edge = sides[1] - Substitution({bound_position()}, {0})(sides[0]);
      if (is_surely_whole(edge)) add_position(edge);
    }
  }

  void find_uses_in(const std::vector<Formula>& statements) {
    for (const Real& part : parts_of(statements)) {
      if (step_of(part) == Step::applied && seen_uses_.insert(part).second)
        uses_.push_back({*function_named(RealNode::of(part)->x), RealNode::of(part)->y, part});
    }
  }

  void add(const Formula& condition, const Formula& consequence) {
    const Formula fact = !condition || consequence;
    if (!is_concrete(fact) || !fact) all.push_back(fact);
  }

  // The facts that mention its term.
  void unfold(std::size_t k) {
    const Use& use = uses_[k];
    if (use.is(Fold::last)) {
      add(use.value >= 1, Formula(use.term_at(use.value)));
      for (const Real& j : positions_) add(use.value < j && j <= use.at, !Formula(use.term_at(j)));
    }
    if (!use.is(Fold::sum)) return;
    const Real term = use.term_at(use.at);
    add(use.at == 1, use.value == term);
    for (const Use& other : uses_) {
      if (&other.function == &use.function && &other != &use)
        add(use.at >= 1 && other.at == use.at - 1, use.value == other.value + term);
    }
    if (!use.is_a_count()) return;
    for (const Real& j : positions_)
      add(1 <= j && j <= use.at && Formula(use.term_at(j)), use.value >= 1);
  }

  // The facts that bring in no other use.
  void bound(std::size_t k) {
    const Use& use = uses_[k];
    if (use.function.word) add(true, use.function.word->allows(use.value, use.at));
    if (!use.function.word) add(use.at <= 0, use.value == 0);
    if (use.is(Fold::last) || use.is_a_count()) add(true, are_within({use.value}, 0, relu(use.at)));
    for (std::size_t earlier = 0; earlier < k; ++earlier) {
      const Use& other = uses_[earlier];
      if (&other.function != &use.function) continue;
      add(other.at == use.at, other.value == use.value);
      if (!use.is_a_count()) continue;
      add(other.at <= use.at, are_within({use.value - other.value}, 0, use.at - other.at));
      add(use.at <= other.at, are_within({other.value - use.value}, 0, other.at - use.at));
    }
  }

  const std::vector<UnknownFunction>& functions_;
  RealVector positions_;
  std::vector<Use> uses_;
  std::set<Real, ByFormula> seen_positions_, seen_uses_;
};

// The theory of the fold whose term is being traced. An inner limit may be that term's j alone.
thread_local Theory* folding_theory = nullptr;

Real traced_term(Theory& theory, const std::function<Real(const Real&)>& term) {
  const Real j = new_argument("j", Sort::whole);
  Theory* const outer = std::exchange(folding_theory, &theory);
  const std::shared_ptr<void> restore(nullptr, [=](void*) { folding_theory = outer; });
  const Real formula =
      detail::traced({j}, [&](const RealVector&) { return RealVector{term(j)}; }).results[0];

  for (const Real& part : parts_of({formula})) {
    if (step_of(part) == Step::unknown && RealNode::of(part)->has_argument &&
        !is_same_formula(part, j))
      refuse("a sum inside another sum or a map may use the outer position only in its limit");
  }
  if (has_argument(formula) && RealNode::of(formula)->may_lack_value)
    refuse(
        "the term of a sum must have a value at every j, so it cannot take a root or a logarithm "
        "of j, divide it by an unknown, or embed a token that depends on it");
  return Substitution({j}, {bound_position()})(formula);
}

}  // namespace

const Real& bound_position() {
  static const Real& j = *new Real(new_argument("j"));  // it must outlive every Solver
  RealNode::of(j)->is_whole = RealNode::of(j)->is_fraction = true;
  return j;
}

std::vector<Formula> facts_about(const std::vector<UnknownFunction>& functions,
                                 const std::vector<Formula>& statements) {
  return Facts(functions, statements).all;
}

Real unknown_fold(Fold fold, const Real& limit, const std::function<Real(const Real&)>& term) {
  auto* theory = dynamic_cast<Theory*>(scope_of(limit).get());
  if (theory == nullptr) theory = folding_theory;
  if (theory == nullptr && has_argument(limit))
    refuse("a map or a position function cannot sum up to its own argument");
  if (theory == nullptr || !theory->length)
    refuse("a sum has an unknown limit only in a claim with_word or with_length");
  const Real formula = traced_term(*theory, term);
  scope_of(theory->length.value(), formula);  // which refuses another solver's unknowns
  if (fold == Fold::sum && !has_argument(formula)) return relu(limit) * formula;

  const auto is_it = [&](const UnknownFunction& f) {
    return !f.word && f.fold == fold && is_same_formula(f.term, formula);
  };
  if (std::ranges::none_of(theory->functions, is_it)) {
    const Real name = theory->auxiliary(
        fold == Fold::last || is_surely_whole(formula) ? Sort::whole : Sort::real);
    RealNode::of(name)->is_fraction =
        as_fraction(formula) != nullptr || RealNode::of(formula)->is_fraction;
    theory->functions.push_back({.name = name, .fold = fold, .term = formula});
  }
  return compute(Step::applied, std::ranges::find_if(theory->functions, is_it)->name, limit);
}

}  // namespace lemmacheck::detail
