#include "prove/bounds/statements.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace lemmacheck::detail::bounds {
namespace {

constexpr int most_symbols = 1 << 16;
// Each pair of them gets a comparison.
constexpr std::size_t most_candidates = 256;

const RealNode& node_of(const Real& x) { return *RealNode::of(x); }

// Argmax.

struct Candidate {
  Rational index;
  Real value;
};

// The candidates from which a chain of choices takes the first that is largest. A link of the
// chain is choose(value ≤ best, index of the best, index), and the next best is
// choose(value ≤ best, best, value). Empty unless it is such a chain, with increasing indices.
std::vector<Candidate> candidates_of(Real index) {
  std::vector<Candidate> candidates;
  std::optional<Real> best;
  while (step_of(index) == Step::choice) {
    const RealNode& link = node_of(index);
    const bool is_negated = step_of(link.x) == Step::negation;
    const Real& stays = is_negated ? node_of(link.x).x : link.x;
    const Real& own_index = is_negated ? link.y : link.z;
    if (step_of(stays) != Step::at_most || as_fraction(own_index) == nullptr) return {};
    const Real& value = node_of(stays).x;
    const Real& earlier_best = node_of(stays).y;
    const Real next_best = is_negated ? compute(Step::choice, link.x, value, earlier_best)
                                      : compute(Step::choice, link.x, earlier_best, value);
    if (best && !is_same_formula(*best, next_best)) return {};
    candidates.push_back({*as_fraction(own_index), value});
    best = earlier_best;
    index = Real(is_negated ? link.z : link.y);
  }
  if (!best || as_fraction(index) == nullptr) return {};
  candidates.push_back({*as_fraction(index), *best});
  std::ranges::reverse(candidates);
  const bool repeats = std::ranges::adjacent_find(candidates, std::greater_equal(),
                                                  &Candidate::index) != candidates.end();
  return repeats || candidates.size() > most_candidates ? std::vector<Candidate>() : candidates;
}

// It is the index of some candidate, which is above all before it, and not below any after it.
Formula is_argmax(const Real& index, const std::vector<Candidate>& candidates) {
  Formula is_an_index = false;
  Formula wins_if_it_is = true;
  for (const auto& [own_index, value] : candidates) {
    if (is_literally(index == own_index, 0)) continue;
    Formula wins = true;
    for (const auto& [other_index, other] : candidates) {
      if (other_index != own_index)
        wins = wins && (other_index < own_index ? other < value : other <= value);
    }
    is_an_index = is_an_index || index == own_index;
    wins_if_it_is = wins_if_it_is && (index != own_index || wins);
  }
  return is_an_index && wins_if_it_is;
}

// A sum of truths is at most 0 if none of them is true.
std::optional<Formula> none_is_true(const Real& count) {
  Formula none = true;
  const auto is_a_term = [](const Real& x) { return is_concrete(x) || step_of(x) != Step::add; };
  for (const Real& part : parts_of({count}, is_a_term)) {
    if (!is_a_term(part)) continue;
    if (!is_surely_a_truth(part)) return {};
    none = none && !Formula(part);
  }
  return none;
}

std::optional<Real> restated_once(const Real& x) {
  if (is_concrete(x) || !is_statement(step_of(x))) return {};
  const RealNode& node = node_of(x);
  if (node.step == Step::at_most && is_literally(node.y, 0)) return none_is_true(node.x);
  if (node.step == Step::negation) {
    if (const std::optional<Real> operand = restated_once(node.x)) return !Formula(*operand);
  }
  if (node.step != Step::equal) return {};
  if (is_surely_a_truth(node.x) && is_literally(node.y, 0)) return !Formula(node.x);
  if (is_surely_a_truth(node.y) && is_literally(node.x, 0)) return !Formula(node.y);
  if (const auto sides = argmax_and_value(Formula(x)))
    return is_argmax(sides->second, candidates_of(sides->first));
  return {};
}

// Tokens.

// The unknown and the number of "unknown = number".
std::optional<std::pair<Real, Rational>> unknown_and_value(const Real& statement) {
  if (step_of(statement) != Step::equal) return {};
  RealVector sides = operands_of(statement);
  if (is_concrete(sides[0])) std::ranges::reverse(sides);
  if (step_of(sides[0]) != Step::unknown || as_fraction(sides[1]) == nullptr) return {};
  return std::pair(sides[0], *as_fraction(sides[1]));
}

// A token, and the hypotheses that say no more than what its values are.
struct Reading {
  Token token;
  RealVector hypotheses;
};

// From "x = a or x = b or …".
std::optional<Reading> listed_token(const Formula& hypothesis) {
  std::optional<Reading> reading;
  for (const Formula& denied : parts_to_prove(!hypothesis)) {
    const auto equation = unknown_and_value(!denied);
    if (!equation) return {};
    if (!reading) reading = {{equation->first, {}}, {hypothesis}};
    if (!is_same_formula(reading->token.unknown, equation->first)) return {};
    reading->token.values.push_back(equation->second);
  }
  return reading;
}

// From "x < k", "0 ≤ x" and "⌊x⌋ = x", as `are_symbols` states a large alphabet.
std::optional<Reading> counted_token(const Formula& hypothesis) {
  const Real denied = !hypothesis;
  if (step_of(denied) != Step::at_most) return {};
  const Real& count = node_of(denied).x;
  const Real& x = node_of(denied).y;
  if (step_of(x) != Step::unknown || as_fraction(count) == nullptr || count <= 0 ||
      count > most_symbols)
    return {};
  Reading reading{{x, {}}, {hypothesis, 0 <= x, compute(Step::floor, x) == x}};
  for (int symbol = 0; symbol < count; ++symbol) reading.token.values.emplace_back(symbol);
  return reading;
}

}  // namespace

std::optional<std::pair<Real, Real>> argmax_and_value(const Formula& statement) {
  if (is_concrete(statement) || step_of(statement) != Step::equal) return {};
  const RealNode& node = node_of(statement);
  if (!candidates_of(node.x).empty()) return std::pair(node.x, node.y);
  if (!candidates_of(node.y).empty()) return std::pair(node.y, node.x);
  return {};
}

Real restated(Real x) {
  while (std::optional<Real> simpler = restated_once(x)) x = *std::move(simpler);
  return x;
}

std::vector<Formula> parts_to_prove(const Formula& statement) {
  std::vector<Formula> parts;
  std::set<Real, ByFormula> seen;
  for (RealVector waiting{statement}; !waiting.empty();) {
    Real part = std::move(waiting.back());
    waiting.pop_back();
    if (is_literally(part, 1) || !seen.insert(part).second) continue;
    const bool stays_whole = argmax_and_value(Formula(part)).has_value();
    if (const std::optional<Real> simpler = stays_whole ? std::nullopt : restated_once(part)) {
      waiting.push_back(*simpler);
    } else if (step_of(part) == Step::both) {
      waiting.insert(waiting.end(), {node_of(part).y, node_of(part).x});
    } else {
      parts.emplace_back(part);
    }
  }
  return parts;
}

double Hypotheses::inputs() const {
  double count = 1;
  for (const Token& token : tokens) count *= static_cast<double>(token.values.size());
  return count;
}

Hypotheses read_hypotheses(std::span<const Formula> hypotheses) {
  Formula all = true;
  for (const Formula& hypothesis : hypotheses) all = all && hypothesis;
  const std::vector<Formula> parts = parts_to_prove(all);
  std::set<Real, ByFormula> unread(parts.begin(), parts.end());
  const auto is_unread = [&](const Real& hypothesis) { return unread.contains(hypothesis); };

  Hypotheses result;
  std::set<Real, ByFormula> unknowns;
  for (const Formula& part : parts) {
    std::optional<Reading> reading = listed_token(part);
    if (!reading) reading = counted_token(part);
    if (!reading || !std::ranges::all_of(reading->hypotheses, is_unread) ||
        !unknowns.insert(reading->token.unknown).second)
      continue;
    for (const Real& hypothesis : reading->hypotheses) unread.erase(hypothesis);
    result.tokens.push_back(std::move(reading->token));
  }
  for (const Formula& part : parts) {
    if (unread.contains(part)) result.rest = result.rest && part;
  }
  return result;
}

}  // namespace lemmacheck::detail::bounds
