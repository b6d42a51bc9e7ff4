#include "lib/prove/detail/terms.hpp"

#include <algorithm>
#include <set>

namespace lemmacheck::detail {
namespace {

bool are_shown_equal(const Real& x, const Real& y) {
  try {
    return x == y;
  } catch (const Undecided&) {
    return false;  // two terms for one number lose a fact, and add no false one
  }
}

// Throws Undecided if it cannot tell.
bool is_a_fraction(const Real& x) {
  try {
    NumberSystem::exact().nearest(x);
    return true;
  } catch (const std::domain_error&) {
    return false;
  }
}

Real truth_value(bool is_true) { return is_true ? 1 : 0; }

Real value_of(const SolverTerm& term, const RealVector& of, const Assignment& at) {
  switch (term.kind) {
    case SolverTerm::constant:
      return term.value;
    case SolverTerm::unknown:
      return at.values[term.index];
    case SolverTerm::largest:
      return at.numbers.fixed_point().largest();
    case SolverTerm::sum:
      return of[0] + of[1];
    case SolverTerm::product:
    case SolverTerm::both:
      return of[0] * of[1];
    case SolverTerm::reciprocal:
      return of[0] == 0 ? 0 : 1 / of[0];
    case SolverTerm::root:
      return of[0] < 0 ? 0 : sqrt(of[0]);
    case SolverTerm::exponential:
      return at.numbers.is_fixed() ? at.numbers.fixed_point().exp(*of[0].fraction()) : exp(of[0]);
    case SolverTerm::rounded:
      return at.numbers.nearest(of[0]);
    case SolverTerm::choice:
      return of[0] == 1 ? of[1] : of[2];
    case SolverTerm::at_most:
      return truth_value(of[0] <= of[1]);
    case SolverTerm::equal:
      return truth_value(of[0] == of[1]);
    case SolverTerm::is_fraction:
      return truth_value(is_a_fraction(of[0]));
    case SolverTerm::negation:
      break;
  }
  return 1 - of[0];
}

}  // namespace

TermId SolverTerms::add(SolverTerm term) {
  terms_.push_back(std::move(term));
  return terms_.size() - 1;
}

TermId SolverTerms::constant(const Real& x) {
  if (x.fraction() == nullptr) return irrational(x);
  const Rational& value = *x.fraction();
  if (const auto found = fractions_.find(value); found != fractions_.end()) return found->second;
  const bool fits = !numbers_.is_fixed() || round_down(value, numbers_.precision()) == value;
  return fractions_[value] =
             add({.kind = SolverTerm::constant, .value = value, .is_on_grid = fits});
}

// One number is one term however it is written, as √8 and 2·√2 are.
TermId SolverTerms::irrational(const Real& x) {
  const Interval around = x.bounds(64);
  for (const auto& [other, id] : irrationals_) {
    const bool overlaps = other.low <= around.high && around.low <= other.high;
    if (overlaps && are_shown_equal(x, terms_[id].value)) return id;
  }
  if (const std::optional<Rational> fraction = x.to_rational()) return constant(*fraction);
  irrationals_.emplace_back(around, add({.kind = SolverTerm::constant, .value = x}));
  return irrationals_.back().second;
}

TermId SolverTerms::truth(bool is_true) {
  return make(SolverTerm::at_most, {constant(0), constant(is_true ? 1 : -1)});
}

TermId SolverTerms::unknown() {
  return add({.kind = SolverTerm::unknown, .index = unknowns_++, .is_on_grid = true});
}

TermId SolverTerms::make(SolverTerm::Kind kind, std::vector<TermId> operands) {
  const bool commutes =
      kind == SolverTerm::sum || kind == SolverTerm::product || kind == SolverTerm::equal;
  if (commutes) std::ranges::sort(operands);
  const auto [entry, is_new] = compounds_.try_emplace({kind, operands});
  if (is_new) {
    const bool fits = is_on_grid(kind, operands);
    entry->second = add({.kind = kind, .operands = std::move(operands), .is_on_grid = fits});
  }
  return entry->second;
}

TermId SolverTerms::either(TermId p, TermId q) {
  const TermId neither =
      make(SolverTerm::both, {make(SolverTerm::negation, {p}), make(SolverTerm::negation, {q})});
  return make(SolverTerm::negation, {neither});
}

bool SolverTerms::is_on_grid(SolverTerm::Kind kind, const std::vector<TermId>& operands) const {
  const auto fits = [&](TermId id) { return terms_[id].is_on_grid; };
  const auto is_whole = [&](TermId id) {
    const SolverTerm& term = terms_[id];
    return term.kind == SolverTerm::constant && term.is_on_grid &&
           term.value.fraction()->denominator() == 1;
  };
  switch (kind) {
    case SolverTerm::largest:
    case SolverTerm::rounded:
    case SolverTerm::exponential:
      return true;
    case SolverTerm::sum:
      return std::ranges::all_of(operands, fits);
    case SolverTerm::choice:
      return fits(operands[1]) && fits(operands[2]);
    case SolverTerm::product:
      return std::ranges::all_of(operands, fits) &&
             (!numbers_.is_fixed() || std::ranges::any_of(operands, is_whole));
    case SolverTerm::reciprocal:
      return !numbers_.is_fixed() && fits(operands[0]);
    case SolverTerm::root:
      return numbers_.is_exact();  // where a root that is no fraction has no value
    default:
      return false;
  }
}

std::vector<TermId> SolverTerms::parts_of(const std::vector<TermId>& wholes) const {
  std::set<TermId> seen;
  for (std::vector<TermId> waiting = wholes; !waiting.empty();) {
    const TermId id = waiting.back();
    waiting.pop_back();
    if (!seen.insert(id).second) continue;
    waiting.insert(waiting.end(), terms_[id].operands.begin(), terms_[id].operands.end());
  }
  return {seen.begin(), seen.end()};
}

TermValues evaluate(const SolverTerms& terms, const std::vector<TermId>& parts,
                    const Assignment& at) {
  TermValues values(parts.size());
  RealVector operands;
  for (const TermId id : parts) {
    const SolverTerm& term = terms[id];
    operands.clear();
    for (const TermId operand : term.operands) {
      if (const auto found = values.find(operand); found != values.end())
        operands.push_back(found->second);
    }
    const bool is_open = term.kind == SolverTerm::unknown && term.index >= at.values.size();
    if (!is_open && operands.size() == term.operands.size())
      values.emplace(id, value_of(term, operands, at));
  }
  return values;
}

}  // namespace lemmacheck::detail
