#include "prove/kernel/scans.hpp"

#include <algorithm>

#include "prove/kernel/mentions.hpp"

namespace lemmacheck::detail {
namespace {

using NextState = Real (*)(const Real& state, const Real& j, const Real& term);

Real scan_of(const Real& function, const Real& limit, NextState next) {
  const Real state = new_argument("state");
  const Real j = new_argument("j", Sort::whole);
  const Formulas step{{state, j}, {next(state, j, apply(Step::applied, function, j))}};
  return apply(Step::scan, step_function(step, 0), limit, 0);
}

// The kind that the step looks like, and its term.
std::pair<Scan::Kind, Real> form_of(const Scan& scan) {
  const Real& position = RealNode::of(scan.function)->x;
  const RealVector parts = operands_of(scan.step);
  const auto is_the_state = [&](const Real& x) { return is_same_formula(x, scan.state); };
  if (step_of(scan.step) == Step::add && is_the_state(parts[0])) return {Scan::sum, parts[1]};
  if (step_of(scan.step) == Step::add && is_the_state(parts[1])) return {Scan::sum, parts[0]};
  if (step_of(scan.step) != Step::choice || !is_literally(scan.start, 0) ||
      !is_same_formula(parts[1], position) || !is_the_state(parts[2]))
    return {Scan::general, scan.step};

  const Real& condition = parts[0];
  const Real has_found_none = scan.state == 0;
  if (is_same_formula(condition, has_found_none)) return {Scan::first, 1};
  if (step_of(condition) == Step::both &&
      is_same_formula(RealNode::of(condition)->x, has_found_none))
    return {Scan::first, RealNode::of(condition)->y};
  return {Scan::last, condition};
}

}  // namespace

Real sum_of(const Real& term, const Real& limit) {
  return scan_of(term, limit, [](const Real& sum, const Real&, const Real& x) { return sum + x; });
}

Real last_of(const Real& property, const Real& limit) {
  return scan_of(property, limit, [](const Real& last, const Real& j, const Real& has_it) {
    return choose(Formula(has_it), j, last);
  });
}

Real first_of(const Real& property, const Real& limit) {
  return scan_of(property, limit, [](const Real& first, const Real& j, const Real& has_it) {
    return choose(first == 0 && Formula(has_it), j, first);
  });
}

Scan::Scan(const Real& formula)
    : value(formula),
      function(RealNode::of(formula)->x),
      limit(RealNode::of(formula)->y),
      start(RealNode::of(formula)->z),
      state(RealNode::of(RealNode::of(function)->y)->x),
      step(RealNode::of(RealNode::of(function)->y)->y),
      term(step) {
  if (const auto [form, its_term] = form_of(*this); !mentions(its_term, state)) {
    kind = form;
    term = its_term;
  }
}

Real Scan::at_position(const Real& part, const Real& j) const {
  return Substitution({RealNode::of(function)->x}, {j}).value_of(part);
}

std::vector<Scan> scans_in(const RealVector& formulas) {
  std::vector<Scan> scans;
  for (const Real& part : parts_of(formulas)) {
    if (step_of(part) == Step::scan) scans.emplace_back(part);
  }
  return scans;
}

RealVector edges_of(const Scan& scan, Step comparison) {
  const auto is_a_use = [](const Real& part) { return is_application(step_of(part)); };
  RealVector edges;
  for (const Real& part : parts_of({scan.term})) {
    if (step_of(part) != comparison) continue;
    RealVector sides = operands_of(part);
    if (has_argument(sides[1])) std::ranges::reverse(sides);
    if (!has_argument(sides[0]) || has_argument(sides[1]) || mentions(sides[0], scan.state) ||
        std::ranges::any_of(parts_of({sides[0]}), is_a_use))
      continue;
    const Real edge = sides[1] - scan.at_position(sides[0], 0);
    if (is_surely_whole(edge)) edges.push_back(edge);
  }
  return edges;
}

}  // namespace lemmacheck::detail
