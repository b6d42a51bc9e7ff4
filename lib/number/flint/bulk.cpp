// How the steps of bulk.hpp are enclosed and written out.

#ifdef LEMMACHECK_HAS_FLINT

#include "lib/number/flint/bulk.hpp"

#include <algorithm>

#include "lib/number/flint/constant.hpp"

namespace lemmacheck::detail {
namespace {

using flint::Ball;

// A step whose value is a vector.
struct VectorNode : ConstantNode {
  static VectorNode& of(const Real& x) { return *static_cast<VectorNode*>(RealNode::of(x)); }
  explicit VectorNode(std::size_t size) : balls(size) {}

  slong size() const { return std::ssize(balls); }
  arb_struct* first_ball() { return balls.empty() ? nullptr : &balls.front().value; }
  static_assert(sizeof(Ball) == sizeof(arb_struct), "Arb reads them as an array");

  std::vector<Ball> balls;
};

struct ListNode final : VectorNode {
  using VectorNode::VectorNode;
  void enclose(slong bits) override {
    for (std::size_t k = 0; k < items.size(); ++k) load(balls[k], items[k], bits);
  }
};

void enclose_dot(arb_struct* result, const Real& x, const Real& y, slong bits) {
  VectorNode& left = VectorNode::of(x);
  arb_dot(result, nullptr, 0, left.first_ball(), 1, VectorNode::of(y).first_ball(), 1, left.size(),
          bits);
}

Real written_dot(const Real& x, const Real& y) {
  return dot(RealNode::of(x)->items, RealNode::of(y)->items);
}

// Its x is the query, and its items are each key and its value in turn.
struct AttentionNode final : VectorNode {
  using VectorNode::VectorNode;

  void enclose(slong bits) override {
    const std::size_t seen = items.size() / 2;
    std::vector<Ball> weights(seen);
    Ball total;
    for (std::size_t j = 0; j < seen; ++j) {
      enclose_dot(weights[j], x, items[2 * j], bits);
      arb_exp(weights[j], weights[j], bits);
      arb_add(total, total, weights[j], bits);
    }
    std::vector<arb_struct> column(seen);  // it only borrows the balls' digits
    for (std::size_t c = 0; c < balls.size(); ++c) {
      for (std::size_t j = 0; j < seen; ++j) column[j] = of(items[2 * j + 1]).balls[c].value;
      arb_dot(balls[c], nullptr, 0, weights.front(), 1, column.data(), 1, std::ssize(column), bits);
      arb_div(balls[c], balls[c], total, bits);
    }
  }

  // With the first score subtracted, equal scores need no exponential.
  Real written_coordinate(std::size_t c) const {
    const Real shift = written_dot(x, items.front());
    Real sum;
    Real total;
    for (std::size_t j = 0; j < items.size(); j += 2) {
      const Real weight = exp(written_dot(x, items[j]) - shift);
      sum += weight * RealNode::of(items[j + 1])->items[c];
      total += weight;
    }
    return sum / total;
  }
};

// A number whose one operand, to a reader, is the same number written out.
struct WrittenOnDemand : ConstantNode {
  virtual Real write_out() const = 0;
  RealVector operands() override {
    if (written_.empty()) written_.push_back(write_out());
    return written_;
  }

 private:
  RealVector written_;
};

struct DotNode final : WrittenOnDemand {
  void enclose(slong bits) override { enclose_dot(ball, x, y, bits); }
  Real write_out() const override { return written_dot(x, y); }
};

// Coordinate y of the attention x.
struct ItemNode final : WrittenOnDemand {
  void enclose(slong /*bits*/) override { arb_set(ball, VectorNode::of(x).balls[index()]); }
  Real write_out() const override {
    return static_cast<AttentionNode&>(VectorNode::of(x)).written_coordinate(index());
  }
  std::size_t index() const { return as_count(y); }
};

Real bulk_step(std::unique_ptr<ConstantNode> node, Step step, const Real& x, const Real& y) {
  node->step = step;
  node->x = x;
  node->y = y;
  node->has_bulk = true;
  return RealNode::shared(std::move(node));
}

}  // namespace

List::List(RealVector items) {
  auto list = std::make_unique<ListNode>(items.size());
  list->items = std::move(items);
  node = bulk_step(std::move(list), Step::list, 0, 0);
}

Real dot_in_one_step(const List& x, const List& y) {
  return bulk_step(std::make_unique<DotNode>(), Step::dot, x.node, y.node);
}

RealVector attention_in_one_step(const List& query, std::span<const KeyAndValue> seen) {
  RealVector result(RealNode::of(seen.front().value.node)->items.size());
  auto node = std::make_unique<AttentionNode>(result.size());
  node->items.reserve(2 * seen.size());
  for (const auto& [key, value] : seen)
    node->items.insert(node->items.end(), {key.node, value.node});
  const Real attention = bulk_step(std::move(node), Step::attention, query.node, 0);

  for (std::size_t c = 0; c < result.size(); ++c) {
    const auto coordinate = [&](const KeyAndValue& each) -> const Real& {
      return RealNode::of(each.value.node)->items[c];
    };
    const auto is_the_first = [&](const KeyAndValue& each) {
      return is_same_formula(coordinate(each), coordinate(seen.front()));
    };
    if (std::ranges::all_of(seen, is_the_first)) {
      result[c] = coordinate(seen.front());
    } else {
      result[c] = bulk_step(std::make_unique<ItemNode>(), Step::item, attention, c);
    }
  }
  return result;
}

}  // namespace lemmacheck::detail

#endif
