#include "lib/model/detail/attention.hpp"

#include <algorithm>

namespace lemmacheck::detail {
namespace {

// A tie between irrationals may be undecided. So the search starts from the number that looks
// largest, and never compares two that both lose.
std::vector<Formula> are_largest_of_numbers(const RealVector& x) {
  const auto estimate = [](const Real& value) { return value.bounds(48).low; };
  auto leader =
      std::ranges::all_of(x, as_fraction) ? x.begin() : std::ranges::max_element(x, {}, estimate);
  std::vector<std::size_t> leaders;
  for (auto each = x.begin(); each != x.end(); ++each) {
    const std::strong_ordering order = *each <=> *leader;
    if (std::is_gt(order)) {
      leader = each;
      leaders.clear();
    }
    if (std::is_gteq(order)) leaders.push_back(static_cast<std::size_t>(each - x.begin()));
  }
  std::vector<Formula> marks(x.size(), false);
  for (const std::size_t j : leaders) marks[j] = true;
  return marks;
}

std::vector<Formula> are_largest(const RealVector& x) {
  if (is_concrete(x)) return are_largest_of_numbers(x);
  std::vector<Formula> marks(x.size(), true);
  for (std::size_t j = 0; j < x.size(); ++j) {
    for (const Real& rival : x) marks[j] = marks[j] && rival <= x[j];
  }
  return marks;
}

// The weight 1 at the first or the last of the best scores.
RealVector unique_hardmax(Rule rule, const RealVector& scores) {
  const std::vector<Formula> is_best = are_largest(scores);
  RealVector weights(scores.size());
  Formula is_taken = false;
  for (std::size_t step = 0; step < scores.size(); ++step) {
    const std::size_t j = rule == Rule::leftmost_hard ? step : scores.size() - 1 - step;
    weights[j] = is_best[j] && !is_taken;
    is_taken = is_taken || is_best[j];
  }
  return weights;
}

// The numerators of a softmax.
RealVector exponentials(const Rounding& a, RealVector scores) {
  if (a.numbers.is_fixed()) {
    // As in (1), nothing is subtracted first.
    for (Real& x : scores) x = apply(Step::rounded_exp, x, a.numbers.bits());
  } else {
    // Without rounding any shift will do, so no scores need to be compared.
    const Real shift = scores.front();
    for (Real& x : scores) x = a.round(exp(x - shift));
  }
  return scores;
}

}  // namespace

Block visible(Mask mask, std::size_t i, std::size_t n) {
  switch (mask) {
    case Mask::causal:
      return {0, i + 1};
    case Mask::strictly_causal:
      return {0, i};
    case Mask::anticausal:
      return {i, n - i};
    case Mask::strictly_anticausal:
      return {i + 1, n - i - 1};
    case Mask::none:
      break;
  }
  return {0, n};
}

View view_at(const Transformer& model, const NumberSystem& numbers, Mask usual,
             const std::vector<Trace>& traces, HeadIndex index, std::size_t i) {
  const Head& head = model.layers[index.first].heads[index.second];
  const Mask mask = head.mask.value_or(usual);
  return {head,   index, head.rule.value_or(usual_rule(numbers)), mask,
          traces, i,     visible(mask, i, traces.size())};
}

std::optional<RealVector> weights_of(const Rounding& a, Rule rule, const RealVector& scores) {
  if (scores.empty()) return scores;
  if (rule == Rule::leftmost_hard || rule == Rule::rightmost_hard)
    return unique_hardmax(rule, scores);
  RealVector weights = rule == Rule::softmax ? exponentials(a, scores) : are_largest(scores);
  const Real total = a.sum(weights);
  if (is_literally(total, 0)) return {};
  for (Real& weight : weights) weight = a.divide(weight, total);
  return weights;
}

Real argmax(const RealVector& x) {
  if (x.empty()) return 0;
  if (is_concrete(x)) {
    const std::vector<Formula> marks = are_largest_of_numbers(x);
    return std::ranges::find_if(marks, std::identity()) - marks.begin();
  }
  Real index = 0;
  Real highest = x.front();
  for (std::size_t j = 1; j < x.size(); ++j) {
    const Formula is_higher = x[j] > highest;
    index = choose(is_higher, j, index);
    highest = choose(is_higher, x[j], highest);
  }
  return index;
}

}  // namespace lemmacheck::detail
