// The obligations of each kind of hint, and what follows from them.

#include "prove/detail/hints.hpp"

#include <algorithm>

#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {
namespace {

using AnyHead = HeadAtAnyLength;

Formula implication(const Formula& condition, const Formula& consequence) {
  return !condition || consequence;
}

// Where the condition is false the position is never used, but it must still be in the word.
Real position_where(const AnyHead& head, const Formula& condition, const Real& j) {
  return head.theory.implies(condition) ? j : choose(condition, j, head.i);
}

RealVector or_zeros(const AnyHead& head, const RealVector& result) {
  if (head.theory.implies(head.sees_any())) return result;
  return choose(head.sees_any(), result, RealVector(result.size()));
}

Real rounded_exp(const AnyHead& head, const Real& score) {
  return apply(Step::rounded_exp, score, head.a.numbers.bits());
}

void require_weights_to_average(const AnyHead& head) {
  if (head.rule == Rule::leftmost_hard || head.rule == Rule::rightmost_hard)
    refuse("{} takes one position, so its hint must be selects", head.name);
}

// Selecting

// Whether the head gives the rival no weight at all.
Formula is_beaten(const AnyHead& head, const Real& target) {
  const Real own = head.score(head.rival);
  const Real best = head.score(target);
  switch (head.rule) {
    case Rule::average_hard:
      return own < best;
    case Rule::leftmost_hard:
      return own < best || (own == best && head.rival > target);
    case Rule::rightmost_hard:
      return own < best || (own == best && head.rival < target);
    case Rule::softmax:
      break;
  }
  return rounded_exp(head, own) == 0;
}

// Each rival weighs at most exp(−margin), and moves a coordinate by at most that times the spread.
RealVector with_a_leak(const Hint& hint, const AnyHead& head, const Real& target,
                       const Formula& is_rival) {
  const RealVector value = head.value(target);
  head.show(implication(is_rival, head.score(head.rival) <= head.score(target) - *hint.margin),
            "the target may not lead by the margin", {{"target", target}});
  head.show(implication(is_rival,
                        are_within(head.value(head.rival) + -1 * value, -hint.spread, hint.spread)),
            "a value may be further from the target's than the spread", {{"target", target}});

  // exp(log x) is x, which Z3 would not know.
  const bool is_a_log = step_of(*hint.margin) == Step::log;
  const Real lead = is_a_log ? RealNode::of(*hint.margin)->x : exp(*hint.margin);
  const Real most = relu(head.count() - 1) * relu(hint.spread);
  RealVector result = value;
  for (Real& coordinate : result) {
    const Real leak = head.theory.auxiliary(Sort::real);
    head.theory.add_fact({leak}, are_within({leak * lead}, -most, most));
    coordinate += leak;
  }
  return result;
}

RealVector selected(const Hint& hint, const AnyHead& head) {
  const bool leaks = head.rule == Rule::softmax && !head.a.numbers.is_fixed();
  if (leaks && head.a.numbers.is_exact())
    refuse("in the rationals the softmax of {} selects nothing", head.name);
  if (leaks != hint.margin.has_value())
    refuse("{} needs a margin and a spread exactly if it is a softmax in the reals", head.name);

  const Real named = hint.target(head.i);
  head.show(implication(head.sees_any(), head.sees(named) && floor(named) == named),
            "the target may be hidden, or no position at all", {{"target", named}});
  const Real target = position_where(head, head.sees_any(), floor(named));
  const Formula is_rival = head.sees(head.rival) && head.rival != target;
  if (leaks) return or_zeros(head, with_a_leak(hint, head, target, is_rival));

  head.show(implication(is_rival, is_beaten(head, target)), "a rival may get some weight",
            {{"target", target}});
  // Then its weight is e/e = 1.
  if (head.rule == Rule::softmax)
    head.show(implication(head.sees_any(), rounded_exp(head, head.score(target)) > 0),
              "the target's own exponential may round to 0", {{"target", target}});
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

// x, or a plainer formula that equals it under the condition.
Real plainest(const AnyHead& head, const Real& x, const Formula& condition) {
  if (is_concrete(x)) return x;
  if (step_of(x) == Step::divide)
    return compute(Step::divide, plainest(head, RealNode::of(x)->x, condition), RealNode::of(x)->y);
  if (step_of(x) == Step::choice) {
    const RealNode& choice = *RealNode::of(x);
    if (head.theory.implies(implication(condition, Formula(choice.x))))
      return plainest(head, choice.y, condition);
    if (head.theory.implies(implication(condition, !Formula(choice.x))))
      return plainest(head, choice.z, condition);
  }
  for (const int number : {0, 1, -1}) {
    if (head.theory.implies(implication(condition, x == number))) return number;
  }
  return x;
}

// The last member of a class stands for it.
Class checked_class(const AnyHead& head, std::size_t number,
                    const std::function<Formula(const Real&)>& has) {
  const Real last = last_up_to(head.last, has);
  const Formula has_any = last >= head.first;
  const Real member = position_where(head, has_any, last);
  Class result{has_any, has_any, plainest(head, head.score(member), has_any), head.value(member)};

  const Formula is_in_it = head.sees(head.rival) && has(head.rival);
  if (!head.theory.implies(implication(is_in_it, head.rival == member))) {
    result.size = sum_up_to(head.last, has) - sum_up_to(head.first - 1, has);
    head.show(implication(is_in_it, head.score(head.rival) == result.score),
              fmt::format("class {} may have two scores", number), {{"member", member}});
    head.show(implication(is_in_it, head.value(head.rival) == result.value),
              fmt::format("class {} may have two values", number), {{"member", member}});
  }
  for (Real& x : result.value) x = plainest(head, x, has_any);
  result.size = plainest(head, result.size, true);
  return result;
}

std::vector<Class> checked_classes(const Hint& hint, const AnyHead& head) {
  const std::vector<Formula> of_rival = hint.classes(head.i, head.rival);
  Real memberships;
  for (const Formula& is_in_it : of_rival) memberships += is_in_it;
  head.show(implication(head.sees(head.rival), memberships >= 1), "a position may be in no class");
  head.show(implication(head.sees(head.rival), memberships <= 1),
            "a position may be in two classes");

  std::vector<Class> classes;
  RealVector sizes;
  Real total;
  Formula are_counted = true;
  for (std::size_t c = 0; c < of_rival.size(); ++c) {
    const auto has = [&](const Real& j) { return hint.classes(head.i, j).at(c); };
    head.show(has(head.rival) == of_rival[c], "the classes change from one call to the next");
    const Class& added = classes.emplace_back(checked_class(head, c + 1, has));
    sizes.push_back(added.size);
    total += added.size;
    are_counted = are_counted && added.size >= 0 && (added.size >= 1) == added.has_any;
  }
  std::erase_if(sizes, [](const Real& size) { return is_concrete(size); });
  head.theory.add_fact(sizes, are_counted && total == head.count());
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
      head.show(implication(each.has_any, is_best), "a softmax of unequal scores is no fraction");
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
  head.show(none_is_positive || none_is_negative,
            "values of both signs may saturate in F_s, which needs an invariant");
  return head.a.round(sum);
}

Real denominator(const AnyHead& head, const Real& total) {
  head.show(implication(head.sees_any(), total > 0), "the softmax may be 0/0");
  return head.theory.implies(head.sees_any()) ? total : choose(head.sees_any(), total, 1);
}

RealVector averaged(const Hint& hint, const AnyHead& head) {
  require_weights_to_average(head);
  const std::vector<Class> classes = checked_classes(hint, head);
  const RealVector shares = shares_of(head, classes);
  const bool is_fixed = head.a.numbers.is_fixed();
  const bool is_uniform =
      std::ranges::all_of(shares, [](const Real& x) { return is_literally(x, 1); });
  const Real total = denominator(
      head, is_uniform ? head.a.round(head.count()) : fold_of_classes(head, classes, shares));

  RealVector result(head.value(head.rival).size());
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
  while (sums.size() < size) sums.push_back(head.theory.auxiliary(Sort::element));
  return sums;
}

RealVector kept(const Hint& hint, const AnyHead& head) {
  require_weights_to_average(head);
  const Real& j = head.rival;
  const Real score = head.score(position_where(head, head.sees_any(), head.first));
  head.show(implication(head.sees(j), head.score(j) == score), "two scores may differ");

  const bool is_fixed = head.a.numbers.is_fixed();
  const Real share = is_fixed && head.rule == Rule::softmax ? rounded_exp(head, score) : 1;
  const Real total = denominator(head, head.a.round(head.count() * share));
  const Real weight = is_fixed ? head.a.divide(share, total) : 1;

  const RealVector value = head.value(j);
  head.show(implication(head.sees_any(),
                        hint.invariant(head.i, head.first - 1, RealVector(value.size()))),
            "the invariant may be false of the empty sum");
  const RealVector before = any_sums(head, value.size());
  RealVector after = before;
  for (std::size_t k = 0; k < value.size(); ++k) head.a.add_product(after[k], weight, value[k]);
  const Formula held = head.sees(j) && hint.invariant(head.i, j - 1, before);
  head.show(implication(held, hint.invariant(head.i, j, after)),
            "one more position may break the invariant");

  const RealVector sums = any_sums(head, value.size());
  head.theory.add_fact(sums, implication(head.sees_any(), hint.invariant(head.i, head.last, sums)));
  RealVector result = sums;
  for (Real& sum : result) sum = is_fixed ? sum : sum / total;
  return or_zeros(head, result);
}

}  // namespace

void HeadAtAnyLength::show(const Formula& conclusion, const std::string& fault,
                           std::vector<std::pair<std::string, Real>> named) const {
  named.insert(named.begin(), {{"position", i}, {"rival", rival}});
  theory.show(conclusion, {fmt::format("the hint for {}: {}", name, fault), std::move(named)});
}

RealVector attended_by(const Hint& hint, const HeadAtAnyLength& head) {
  const NoHypotheses inside_a_hint;
  head.value(head.rival);  // on numbers every position has a key and a value
  if (hint.target) return selected(hint, head);
  if (hint.classes) return averaged(hint, head);
  if (hint.invariant) return kept(hint, head);
  refuse("the hint for {} is empty", head.name);
}

}  // namespace lemmacheck::detail
