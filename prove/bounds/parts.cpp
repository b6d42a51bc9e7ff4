#include "prove/bounds/parts.hpp"

#include <map>
#include <unordered_map>

#include "lib/number/flint/enclosures.hpp"
#include "prove/bounds/statements.hpp"

namespace lemmacheck::detail::bounds {
namespace {

// A constant sum of exponentials that is larger than this is taken apart, so that a softmax can
// shift their scores.
constexpr double largest_constant = 0x1p200;

bool is_looked_into(const Real& x) {
  const Step step = step_of(x);
  if (is_concrete(x))
    return (step == Step::add || step == Step::exp) &&
           range_around(x).magnitude() > largest_constant;
  return (Step::add <= step && step <= Step::choice) || step >= Step::rounded;
}

std::optional<Range> constant_of(Step step, Range x, Range y) {
  if (step == Step::add) return x + y;
  if (step == Step::subtract) return x - y;
  if (step == Step::multiply) return x * y;
  if (step == Step::divide) return x * reciprocal(y);
  return {};
}

class Lister {
 public:
  Parts parts;

  Index add(const Real& formula) {
    const auto is_done = [&](const Real& x) {
      return as_fraction(x) != nullptr || indices_.contains(RealNode::of(x));
    };
    const auto for_operands = [&](const Real& x, const auto& wait_for) {
      if (const Real* other = other_form_of(x)) return wait_for(*other);
      if (!is_looked_into(x)) return;
      const RealNode& node = *RealNode::of(x);
      for (const Real* operand : {&node.z, &node.y, &node.x}) wait_for(*operand);
    };
    walk(formula, is_done, for_operands, [&](const Real& x) {
      const Real* other = other_form_of(x);
      indices_.emplace(RealNode::of(x), other != nullptr ? index_of(*other) : new_part(x));
    });
    return use(formula);
  }

 private:
  const Real* other_form_of(const Real& x) {
    if (!is_statement(step_of(x))) return nullptr;
    auto known = restated_.find(x);
    if (known == restated_.end()) known = restated_.emplace(x, restated(x)).first;
    return is_same_formula(known->second, x) ? nullptr : &known->second;
  }

  Index index_of(const Real& x) {
    return as_fraction(x) != nullptr ? new_part(x) : indices_.at(RealNode::of(x));
  }

  Index use(const Real& x) {
    const Index index = index_of(x);
    ++parts.all[index].uses;
    return index;
  }

  Index new_part(const Real& x) {
    allow_interruption();
    Part part{x, step_of(x)};
    if (is_looked_into(x)) {
      const RealNode& node = *RealNode::of(x);
      const std::array operands{&node.x, &node.y, &node.z};
      const std::size_t count = operator_of(node.step).operands;
      for (std::size_t k = 0; k < count; ++k) part.operands.at(k) = use(*operands.at(k));
      if (count == 2) {
        const std::optional<Range>& left = parts.all[part.operands[0]].constant;
        const std::optional<Range>& right = parts.all[part.operands[1]].constant;
        if (left && right) part.constant = constant_of(node.step, *left, *right);
      }
    } else if (is_concrete(x)) {
      part.step = Step::fraction;
      part.constant = range_around(x);
    } else if (is_a_rounding_error(x)) {
      const RealVector& ends = RealNode::of(x)->items;
      part.constant = hull(range_around(ends.at(0)), range_around(ends.at(1)));
    }
    parts.all.push_back(std::move(part));
    return static_cast<Index>(parts.all.size() - 1);
  }

  std::unordered_map<const RealNode*, Index> indices_;
  std::map<Real, Real, ByFormula> restated_;
};

}  // namespace

Parts parts_in_order(const std::vector<Formula>& statements) {
  Lister lister;
  for (const Formula& statement : statements)
    lister.parts.statements.push_back(lister.add(statement));
  return std::move(lister.parts);
}

Range range_around(const Real& x) {
  const Rational* fraction = as_fraction(x);
  if (fraction == nullptr) {
    const auto [low, high] = doubles_around(x);
    return {low, high};
  }
  const double nearest = fraction->to_double();
  if (std::isfinite(nearest) && exactly(nearest) == *fraction) return {nearest};
  return {std::nextafter(nearest, -infinity), std::nextafter(nearest, infinity)};
}

}  // namespace lemmacheck::detail::bounds
