#include "lib/number/formula/node.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "lib/detail/refuse.hpp"

namespace lemmacheck::detail {
namespace {

struct HashOfFormula {
  std::size_t operator()(const Real& x) const {
    return as_fraction(x) != nullptr ? hash_of(*as_fraction(x))
                                     : std::hash<RealNode*>()(RealNode::of(x));
  }
};
struct IsSameFormula {
  bool operator()(const Real& x, const Real& y) const { return is_same_formula(x, y); }
};

}  // namespace

bool ByFormula::operator()(const Real& x, const Real& y) const {
  if (as_fraction(x) != nullptr && as_fraction(y) != nullptr)
    return *as_fraction(x) < *as_fraction(y);
  return std::less()(RealNode::of(x), RealNode::of(y));
}

bool ByFormula::operator()(const RealVector& x, const RealVector& y) const {
  return std::ranges::lexicographical_compare(x, y, *this);
}

// All nodes, by their formulas. A bucket is a chain through the nodes themselves, since a standard
// set's own nodes would double the allocations and the misses in the cache.
class RealNode::Table {
 public:
  /// The node with the same formula, or null.
  RealNode* find(const RealNode& node) {
    RealNode* other = bucket_of(node);
    while (other != nullptr && !are_same(*other, node)) other = other->next_in_bucket_;
    return other;
  }

  void insert(RealNode& node) {
    if (2 * ++size_ > buckets_.size()) grow();
    put_in_its_bucket(node);
  }

  // It only writes, so freeing a large formula does not wait for memory at each node.
  void erase(const RealNode& node) {
    *node.link_to_this_ = node.next_in_bucket_;
    if (node.next_in_bucket_ != nullptr) node.next_in_bucket_->link_to_this_ = node.link_to_this_;
    --size_;
  }

 private:
  static bool are_same(const RealNode& a, const RealNode& b) {
    return a.hash_ == b.hash_ && a.step == b.step && is_same_formula(a.x, b.x) &&
           is_same_formula(a.y, b.y) && is_same_formula(a.z, b.z) && a.name == b.name &&
           std::ranges::equal(a.items, b.items, is_same_formula);
  }

  // The top bits of a product with 2^64/φ depend on all the bits of the hash.
  RealNode*& bucket_of(const RealNode& node) {
    const std::uint64_t mixed = node.hash_ * std::uint64_t{0x9E37'79B9'7F4A'7C15};
    return buckets_[mixed >> (64 - std::countr_zero(buckets_.size()))];
  }

  void put_in_its_bucket(RealNode& node) {
    node.link_to_this_ = &bucket_of(node);
    node.next_in_bucket_ = std::exchange(*node.link_to_this_, &node);
    if (node.next_in_bucket_ != nullptr)
      node.next_in_bucket_->link_to_this_ = &node.next_in_bucket_;
  }

  void grow() {
    for (RealNode* node : std::exchange(buckets_, std::vector<RealNode*>(4 * buckets_.size()))) {
      while (node != nullptr) put_in_its_bucket(*std::exchange(node, node->next_in_bucket_));
    }
  }

  std::vector<RealNode*> buckets_ = std::vector<RealNode*>(256);
  std::size_t size_ = 0;
};

void RealNode::compute_hash() {
  hash_ = static_cast<std::size_t>(step);
  const auto mix = [&](const Real& operand) {
    hash_ = hash_ * 1'000'003 + HashOfFormula()(operand);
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
  if (!node->is_concrete && (step == Step::add || step == Step::multiply || step == Step::equal)) {
    std::swap(node->x, node->y);
    node->compute_hash();
    if (RealNode* mirrored = all().find(*node)) return held(mirrored);
    std::swap(node->x, node->y);
  }
  node->compute_hash();
  if (RealNode* earlier = all().find(*node)) return held(earlier);
  all().insert(*node);
  return held(node.release());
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
  if (link_to_this_ != nullptr) all().erase(*this);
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
  used.resize(operator_of(step).operands);
  return used;
}

RealVector operands_of(const Real& x) {
  return as_fraction(x) != nullptr ? RealVector() : RealNode::of(x)->operands();
}

bool is_closed_part(const Real& x) { return is_concrete(x) || step_of(x) == Step::function; }

RealVector parts_of(const RealVector& wholes, const std::function<bool(const Real&)>& is_leaf) {
  RealVector parts;
  // Of each part whose operands were asked for.
  std::unordered_map<Real, bool, HashOfFormula, IsSameFormula> is_listed;
  const auto is_done = [&](const Real& part) {
    const auto opened = is_listed.find(part);
    return opened != is_listed.end() && opened->second;
  };
  const auto for_operands = [&](const Real& part, const auto& wait_for) {
    if (!is_listed.try_emplace(part, false).second || is_leaf(part)) return;
    const RealVector operands = operands_of(part);
    for (const Real& operand : std::views::reverse(operands)) wait_for(operand);
  };
  const auto finish = [&](const Real& part) {
    is_listed[part] = true;
    parts.push_back(part);
  };
  for (const Real& whole : wholes) walk(whole, is_done, for_operands, finish);
  return parts;
}

std::shared_ptr<Scope> scope_of(const Real& x, const Real& y, const Real& z) {
  std::shared_ptr<Scope> scope;
  for (const Real* operand : {&x, &y, &z}) {
    if (is_concrete(*operand)) continue;
    const std::weak_ptr<Scope>& owner = RealNode::of(*operand)->scope;
    const std::shared_ptr<Scope> own = owner.lock();
    const bool never_had_one = !std::weak_ptr<Scope>().owner_before(owner);
    if (!own && !never_had_one)
      refuse("the unknowns of a Solver must not outlive it, as they do in a static variable");
    if (scope && own && own != scope) refuse("these unknowns are not all from one Solver");
    if (own) scope = own;
  }
  return scope;
}

Real new_unknown(std::string name, const std::shared_ptr<Scope>& scope, Sort sort, const Real& bits,
                 std::size_t index) {
  auto node = std::make_unique<RealNode>();
  node->step = Step::unknown;
  node->y = sort == Sort::element ? bits : 0;
  node->z = index;
  node->name = std::move(name);
  node->is_concrete = false;
  node->is_whole = sort == Sort::whole;
  node->is_fraction = node->is_whole || (scope && scope->is_rational);
  node->has_argument = !scope;
  node->scope = scope;
  return RealNode::held(node.release());
}

std::size_t index_of(const Real& unknown) { return as_count(RealNode::of(unknown)->z); }

Real new_argument(std::string name, Sort sort) {
  return new_unknown(std::move(name), nullptr, sort, 0, 0);
}

void refuse_symbolic(const Real& x, const std::string& message) {
  const std::string cause =
      !message.empty() ? message
                       : fmt::format(
                             "C++ needs a number here, but {} depends on an unknown. Keep it a "
                             "Real, and branch with choose(condition, then, otherwise)",
                             text_of(x));
  const std::shared_ptr<Scope> scope = RealNode::of(x)->scope.lock();
  if (scope && scope->owner != nullptr) scope->owner->on_refusal(cause);
  RunContext::current().on_refusal(cause);
  throw NeedsNumber(cause);
}

}  // namespace lemmacheck::detail
