#include "lib/number/detail/node.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "lib/number/detail/spelling.hpp"

namespace lemmacheck::detail {

bool ByFormula::operator()(const Real& x, const Real& y) const {
  if (x.fraction() != nullptr && y.fraction() != nullptr) return *x.fraction() < *y.fraction();
  return std::less()(RealNode::of(x), RealNode::of(y));
}

bool ByFormula::operator()(const RealVector& x, const RealVector& y) const {
  return std::ranges::lexicographical_compare(x, y, *this);
}

bool RealNode::IsSame::operator()(const RealNode* a, const RealNode* b) const {
  if (a == b) return true;
  return a->hash_ == b->hash_ && a->step == b->step && is_same_formula(a->x, b->x) &&
         is_same_formula(a->y, b->y) && is_same_formula(a->z, b->z) && a->name == b->name &&
         std::ranges::equal(a->items, b->items, is_same_formula);
}

void RealNode::compute_hash() {
  hash_ = static_cast<std::size_t>(step);
  const auto mix = [&](const Real& operand) {
    const Rational* fraction = operand.fraction();
    hash_ *= 1'000'003;
    hash_ += fraction != nullptr ? hash_of(*fraction) : std::hash<RealNode*>()(of(operand));
  };
  for (const Real* operand : {&x, &y, &z}) mix(*operand);
  for (const Real& item : items) mix(item);
}

// It is never freed, since it must outlive every Real.
RealNode::Table& RealNode::all() {
  static Table& nodes = *new Table;
  return nodes;
}

Real RealNode::shared(std::unique_ptr<RealNode> node) {
  // A solver knows some formulas only loosely, so it must see that y·x is the x·y that it has met.
  const Step step = node->step;
  if (!node->is_known && (step == Step::add || step == Step::multiply || step == Step::equal)) {
    std::swap(node->x, node->y);
    node->compute_hash();
    if (const auto mirrored = all().find(node.get()); mirrored != all().end())
      return held(*mirrored);
    std::swap(node->x, node->y);
  }
  node->compute_hash();
  const auto [entry, is_new] = all().insert(node.get());
  if (is_new) node.release()->is_in_table_ = true;
  return held(*entry);
}

// It is never destroyed, since it must outlive every static Real.
static RealVector& orphaned_operands() {
  static auto* const operands = new RealVector;
  return *operands;
}

// The outermost destructor frees all the operands in a loop. It pushes a 0 first, so an inner one
// finds the list not empty, and only adds to it.
RealNode::~RealNode() {
  RealVector& orphans = orphaned_operands();
  if (is_in_table_) all().erase(this);
  const bool is_outermost = orphans.empty();
  orphans.emplace_back(0);
  for (Real* operand : {&x, &y, &z}) orphans.push_back(std::move(*operand));
  std::ranges::move(items, std::back_inserter(orphans));
  while (is_outermost && !orphans.empty()) {
    const Real last = std::move(orphans.back());
    orphans.pop_back();
  }
}

RealVector RealNode::operands() {
  RealVector used{x, y, z};
  used.resize(spelling_of(step).operands);
  return used;
}

RealVector operands_of(const Real& x) {
  return x.fraction() != nullptr ? RealVector() : RealNode::of(x)->operands();
}

RealVector parts_of(const RealVector& wholes, const std::function<bool(const Real&)>& is_leaf) {
  RealVector parts;
  std::set<Real, ByFormula> seen;
  // Each part waits twice: to have its operands listed, and then to follow them.
  std::vector<std::pair<Real, bool>> waiting;
  for (const Real& whole : std::views::reverse(wholes)) waiting.emplace_back(whole, false);
  while (!waiting.empty()) {
    const auto [part, are_operands_listed] = std::move(waiting.back());
    waiting.pop_back();
    if (are_operands_listed) {
      parts.push_back(part);
    } else if (seen.insert(part).second) {
      waiting.emplace_back(part, true);
      const RealVector operands = is_leaf(part) ? RealVector() : operands_of(part);
      for (const Real& operand : std::views::reverse(operands))
        waiting.emplace_back(operand, false);
    }
  }
  return parts;
}

Real new_unknown(std::string name, const std::shared_ptr<Scope>& scope, const Real& bits,
                 std::size_t index) {
  auto node = std::make_unique<RealNode>();
  node->step = Step::unknown;
  node->y = bits;
  node->z = index;
  node->name = std::move(name);
  node->is_known = false;
  node->is_fraction = scope && scope->is_rational;
  node->has_argument = !scope;
  node->scope = scope;
  return RealNode::held(node.release());
}

std::size_t index_of(const Real& unknown) { return as_count(RealNode::of(unknown)->z); }

Real new_argument(std::string name) { return new_unknown(std::move(name), nullptr, 0, 0); }

void refuse_unknown(const Real& x) {
  ++guesses_refused;
  throw NeedsNumber(fmt::format(
      "C++ needs a number here, but {} depends on an unknown. Keep it a Real, and branch with "
      "choose(condition, then, otherwise)",
      x.to_string()));
}

}  // namespace lemmacheck::detail
