// The obligations of each kind of hint, and what follows from them.

#include "prove/kernel/hints.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"
#include "prove/kernel/scans.hpp"

namespace lemmacheck::detail {
namespace {

using AnyHead = HeadAtAnyLength;

Formula implication(const Formula& condition, const Formula& consequence) {
  return !condition || consequence;
}

// Where the condition is false the position is never used, but it must still be in the word.
Real position_where(const AnyHead& head, const Formula& condition, const Real& j) {
  return head.deduction.implies(condition) ? j : choose(condition, j, head.i);
}

RealVector or_zeros(const AnyHead& head, const RealVector& result) {
  if (head.deduction.implies(head.sees_any())) return result;
  return choose(head.sees_any(), result, RealVector(result.size()));
}

Real rounded_exp(const AnyHead& head, const Real& score) {
  return apply(Step::rounded_exp, score, head.a.numbers.bits());
}

std::string name_of(const AnyHead& head) {
  return fmt::format("layer {}, head {}", head.index.first + 1, head.index.second + 1);
}

void require_weights_to_average(const AnyHead& head) {
  if (head.rule == Rule::leftmost_hard || head.rule == Rule::rightmost_hard)
    refuse("{} takes one position, so its hint must be selects", name_of(head));
}

// Selecting

Purpose about_target(Purpose::Kind kind, const Real& target) {
  return {.kind = kind, .named = {{"target", target}}};
}

// Whether the head gives the other position no weight at all.
Formula is_beaten(const AnyHead& head, const Real& target) {
  const Real own = head.score(head.other);
  const Real best = head.score(target);
  switch (head.rule) {
    case Rule::average_hard:
      return own < best;
    case Rule::leftmost_hard:
      return own < best || (own == best && head.other > target);
    case Rule::rightmost_hard:
      return own < best || (own == best && head.other < target);
    case Rule::softmax:
      break;
  }
  return rounded_exp(head, own) == 0;
}

// Each other position weighs at most exp(−margin), and moves a coordinate by at most that times the
// spread.
RealVector with_a_leak(const TracedHint& hint, const AnyHead& head, const Real& target,
                       const Formula& is_another) {
  const RealVector value = head.value(target);
  head.require_proof(
      implication(is_another, head.score(head.other) <= head.score(target) - *hint.margin),
      about_target(Purpose::target_leads, target));
  head.require_proof(implication(is_another, are_within(head.value(head.other) + -1 * value,
                                                        -hint.spread, hint.spread)),
                     about_target(Purpose::values_within_spread, target));

  const Real lead = exp(*hint.margin);
  const Real most = relu(head.count() - 1) * relu(hint.spread);
  RealVector result = value;
  for (Real& coordinate : result) {
    const Real leak =
        head.deduction.new_auxiliary(Sort::real, "(the error of " + name_of(head) + ")");
    head.deduction.add_fact({leak}, are_within({leak * lead}, -most, most));
    coordinate += leak;
  }
  return result;
}

RealVector selected(const TracedHint& hint, const AnyHead& head) {
  const bool leaks = head.rule == Rule::softmax && !head.a.numbers.is_fixed();
  if (leaks && head.a.numbers.is_exact())
    refuse("in the rationals the softmax of {} selects nothing", name_of(head));
  if (leaks != hint.margin.has_value())
    refuse("{} needs a margin and a spread exactly if it is a softmax in the reals", name_of(head));

  const Real named = hint.formulas.at({head.i}).at(0);
  head.require_proof(
      implication(head.sees_any(), head.sees(named) && floor(named) == named),
      {.kind = Purpose::target_is_seen,
       .named = {{"target", named}, {"first seen", head.first}, {"last seen", head.last}}});
  const Real target = position_where(head, head.sees_any(), floor(named));
  const Formula is_another = head.sees(head.other) && head.other != target;
  if (leaks) return or_zeros(head, with_a_leak(hint, head, target, is_another));

  head.require_proof(implication(is_another, is_beaten(head, target)),
                     about_target(Purpose::target_wins, target));
  // Then its weight is e/e = 1.
  if (head.rule == Rule::softmax)
    head.require_proof(implication(head.sees_any(), rounded_exp(head, head.score(target)) > 0),
                       about_target(Purpose::target_has_weight, target));
  return or_zeros(head, head.value(target));
}

// Averaging

// The positions that a head sees in one class. Its score and its value mean nothing if it has none.
struct Class {
  Formula has_any;
  Real size;
  Real score;
  RealVector value;
};

// x, or a simpler formula that equals it under the condition.
Real simplest(const AnyHead& head, const Real& x, const Formula& condition) {
  if (is_concrete(x)) return x;
  if (step_of(x) == Step::divide)
    return compute(Step::divide, simplest(head, RealNode::of(x)->x, condition), RealNode::of(x)->y);
  if (step_of(x) == Step::choice) {
    const RealNode& choice = *RealNode::of(x);
    if (head.deduction.implies(implication(condition, Formula(choice.x))))
      return simplest(head, choice.y, condition);
    if (head.deduction.implies(implication(condition, !Formula(choice.x))))
      return simplest(head, choice.z, condition);
  }
  for (const int number : {0, 1, -1}) {
    if (head.deduction.implies(implication(condition, x == number))) return number;
  }
  return x;
}

// The last member of a class represents it. `has` is the function that says which j are in it.
Class checked_class(const AnyHead& head, std::size_t number, const Real& has) {
  const Real last = last_of(has, head.last);
  const Formula has_any = last >= head.first;
  const Real member = position_where(head, has_any, last);
  Class result{has_any, has_any, simplest(head, head.score(member), has_any), head.value(member)};

  const Formula is_in_it = head.sees(head.other) && Formula(apply(Step::applied, has, head.other));
  if (!head.deduction.implies(implication(is_in_it, head.other == member))) {
    result.size = sum_of(has, head.last) - sum_of(has, head.first - 1);
    const auto about_class = [&](Purpose::Kind kind) {
      return Purpose{.kind = kind, .class_number = number, .named = {{"member", member}}};
    };
    head.require_proof(implication(is_in_it, head.score(head.other) == result.score),
                       about_class(Purpose::class_has_one_score));
    head.require_proof(implication(is_in_it, head.value(head.other) == result.value),
                       about_class(Purpose::class_has_one_value));
  }
  for (Real& x : result.value) x = simplest(head, x, has_any);
  result.size = simplest(head, result.size, true);
  return result;
}

std::vector<Class> checked_classes(const TracedHint& hint, const AnyHead& head) {
  const Real j = new_argument("j", Sort::whole);
  RealVector functions;
  Real memberships;
  for (const Real& is_in_it : hint.formulas.at({head.i, j})) {
    functions.push_back(function_of(j, Formula(is_in_it)));
    memberships += apply(Step::applied, functions.back(), head.other);
  }
  head.require_proof(implication(head.sees(head.other), memberships >= 1),
                     {Purpose::in_some_class});
  head.require_proof(implication(head.sees(head.other), memberships <= 1), {Purpose::in_one_class});

  std::vector<Class> classes;
  RealVector sizes;
  Real total;
  Formula are_counted = true;
  for (const Real& has : functions) {
    const Class& added = classes.emplace_back(checked_class(head, classes.size() + 1, has));
    sizes.push_back(added.size);
    total += added.size;
    are_counted = are_counted && added.size >= 0 && (added.size >= 1) == added.has_any;
  }
  std::erase_if(sizes, [](const Real& size) { return is_concrete(size); });
  head.deduction.add_fact(sizes, are_counted && total == head.count());
  return classes;
}

// What each position of a class adds to the denominator.
RealVector shares_of(const AnyHead& head, const std::vector<Class>& classes) {
  const auto is_like_the_first = [&](const Class& each) {
    return is_same_formula(each.score, classes.front().score);
  };
  const bool is_rounded_softmax = head.rule == Rule::softmax && head.a.numbers.is_fixed();
  if (!is_rounded_softmax && std::ranges::all_of(classes, is_like_the_first))
    return RealVector(classes.size(), 1);

  RealVector shares;
  for (const Class& each : classes) {
    Formula is_best = true;
    for (const Class& other : classes)
      is_best = is_best && implication(other.has_any, other.score <= each.score);
    if (head.rule == Rule::softmax && head.a.numbers.is_exact())
      head.require_proof(implication(each.has_any, is_best), {Purpose::softmax_is_rational});
    if (head.rule == Rule::average_hard || head.a.numbers.is_exact()) {
      shares.emplace_back(is_best);
    } else {
      shares.push_back(is_rounded_softmax ? rounded_exp(head, each.score) : exp(each.score));
    }
  }
  return shares;
}

// In F_s a fold of terms of one sign is exact until it saturates, and then it stays there.
Real fold_of_classes(const AnyHead& head, const std::vector<Class>& classes,
                     const RealVector& terms) {
  Real sum;
  Formula none_is_positive = true;
  Formula none_is_negative = true;
  for (std::size_t c = 0; c < classes.size(); ++c) {
    sum += classes[c].size * terms[c];
    none_is_positive = none_is_positive && implication(classes[c].has_any, terms[c] <= 0);
    none_is_negative = none_is_negative && implication(classes[c].has_any, terms[c] >= 0);
  }
  if (!head.a.numbers.is_fixed()) return sum;
  head.require_proof(none_is_positive || none_is_negative, {Purpose::values_have_one_sign});
  return head.a.round(sum);
}

Real denominator(const AnyHead& head, const Real& total) {
  head.require_proof(implication(head.sees_any(), total > 0), {Purpose::softmax_is_defined});
  return head.deduction.implies(head.sees_any()) ? total : choose(head.sees_any(), total, 1);
}

RealVector averaged(const TracedHint& hint, const AnyHead& head) {
  const std::vector<Class> classes = checked_classes(hint, head);
  const RealVector shares = shares_of(head, classes);
  const bool is_fixed = head.a.numbers.is_fixed();
  const bool is_uniform =
      std::ranges::all_of(shares, [](const Real& x) { return is_literally(x, 1); });
  const Real total = denominator(
      head, is_uniform ? head.a.round(head.count()) : fold_of_classes(head, classes, shares));

  RealVector result(head.value(head.other).size());
  for (std::size_t k = 0; k < result.size(); ++k) {
    RealVector terms;
    for (std::size_t c = 0; c < classes.size(); ++c)
      terms.push_back(head.a.multiply(is_fixed ? head.a.divide(shares[c], total) : shares[c],
                                      classes[c].value[k]));
    result[k] = fold_of_classes(head, classes, terms);
    if (!is_fixed) result[k] = result[k] / total;
  }
  return or_zeros(head, result);
}

// Keeping an invariant

RealVector any_sums(const AnyHead& head, std::size_t size) {
  RealVector sums;
  while (sums.size() < size) {
    const std::string name = fmt::format("(sums[{}] of {})", sums.size(), name_of(head));
    sums.push_back(head.deduction.new_auxiliary(Sort::element, name));
  }
  return sums;
}

RealVector kept(const TracedHint& hint, const AnyHead& head) {
  const auto invariant = [&](const Real& position, const RealVector& sums) {
    return Formula(hint.formulas.at(joined({{head.i, position}, sums})).at(0));
  };
  const Real& j = head.other;
  const Real score = head.score(position_where(head, head.sees_any(), head.first));
  head.require_proof(implication(head.sees(j), head.score(j) == score),
                     {Purpose::scores_are_equal});

  const bool is_fixed = head.a.numbers.is_fixed();
  const Real share = is_fixed && head.rule == Rule::softmax ? rounded_exp(head, score) : 1;
  const Real total = denominator(head, head.a.round(head.count() * share));
  const Real weight = is_fixed ? head.a.divide(share, total) : 1;

  const RealVector value = head.value(j);
  head.require_proof(
      implication(head.sees_any(), invariant(head.first - 1, RealVector(value.size()))),
      {Purpose::invariant_starts});
  const RealVector before = any_sums(head, value.size());
  RealVector after = before;
  for (std::size_t k = 0; k < value.size(); ++k) head.a.add_product(after[k], weight, value[k]);
  const Formula held = head.sees(j) && invariant(j - 1, before);
  head.require_proof(implication(held, invariant(j, after)), {Purpose::invariant_steps});

  const RealVector sums = any_sums(head, value.size());
  head.deduction.add_fact(sums, implication(head.sees_any(), invariant(head.last, sums)));
  RealVector result = sums;
  for (Real& sum : result) sum = is_fixed ? sum : sum / total;
  return or_zeros(head, result);
}

}  // namespace

void HeadAtAnyLength::require_proof(const Formula& conclusion, Purpose purpose) const {
  purpose.layer = index.first + 1;
  purpose.head = index.second + 1;
  purpose.named.insert(purpose.named.begin(), {{"position", i}, {"other position", other}});
  deduction.require_proof(conclusion, std::move(purpose));
}

RealVector attended_by(const TracedHint& hint, const HeadAtAnyLength& head) {
  head.value(head.other);  // in a concrete run, every position has a key and a value
  if (hint.kind == TracedHint::selects) return selected(hint, head);
  require_weights_to_average(head);
  return hint.kind == TracedHint::averages ? averaged(hint, head) : kept(hint, head);
}

}  // namespace lemmacheck::detail
