// How the formulas of irrational numbers are enclosed and expressed.

#ifdef LEMMACHECK_HAS_FLINT

#include "lib/number/flint/constant.hpp"

#include <algorithm>
#include <map>

#include "lib/detail/time_limit.hpp"

namespace lemmacheck::detail {
namespace {

using flint::calcium;

constexpr int most_quick_roots = 12;
// Calcium multiplies a formula out, and each squaring of a shared part doubles the degree.
constexpr int most_quick_degree = 1 << 14;
// A large formula is enclosed only once for its signs, its digits and its bounds.
constexpr slong least_bits_in_bulk = 192;

bool is_written_as_angle(Step step, const ConstantNode* x, const ConstantNode* y) {
  const bool scales_x = x != nullptr && x->is_angle && y == nullptr;
  const bool scales_y = y != nullptr && y->is_angle && x == nullptr;
  return step == Step::pi || (step == Step::multiply && (scales_x || scales_y)) ||
         (step == Step::divide && scales_x);
}

// How much of `most_quick_roots` this one operation uses.
int difficulty(const ConstantNode& node) {
  switch (node.step) {
    case Step::add:
    case Step::subtract:
    case Step::multiply:
    case Step::divide:
    case Step::relu:
      return 0;
    case Step::root_of:
      return qqbar_degree(*node.root) == 2 ? 1 : most_quick_roots;
    default:
      const ConstantNode* operand = ConstantNode::of(node.x);
      return operand == nullptr || operand->is_angle ? 1 : most_quick_roots + 1;
  }
}

}  // namespace

Real ConstantNode::make(Step step, const Real& x, const Real& y) {
  auto node = std::make_unique<ConstantNode>();
  node->step = step;
  node->x = x;
  node->y = y;
  node->is_angle = is_written_as_angle(step, of(x), of(y));
  for (const ConstantNode* operand : {of(x), of(y)})
    node->has_bulk = node->has_bulk || (operand != nullptr && operand->has_bulk);
  return shared(std::move(node));
}

arb_struct* ConstantNode::enclosed(slong bits) {
  if (precision_ >= bits) return ball;
  if (has_bulk) bits = std::max(bits, least_bits_in_bulk);
  complete([&](ConstantNode& node) { return node.precision_ >= bits; },
           [&](ConstantNode& node) {
             node.enclose(bits);
             node.precision_ = bits;
           });
  return ball;
}

void ConstantNode::load(arb_struct* result, const Real& operand, slong bits) {
  if (as_fraction(operand) == nullptr) return arb_set(result, of(operand)->ball);
  if (const std::optional<std::int64_t> whole = as_fraction(operand)->to_integer())
    return arb_set_si(result, *whole);
  arb_set_fmpq(result, flint::Fraction(*as_fraction(operand)), bits);
}

void ConstantNode::enclose(slong bits) {
  flint::Ball a, b;
  load(a, x, bits);
  load(b, y, bits);
  switch (step) {
    case Step::pi:
      return arb_const_pi(ball, bits);
    case Step::root_of:
      return qqbar_get_arb(ball, *root, bits);
    case Step::add:
      return arb_add(ball, a, b, bits);
    case Step::subtract:
      return arb_sub(ball, a, b, bits);
    case Step::multiply:
      return arb_mul(ball, a, b, bits);
    case Step::divide:
      return arb_div(ball, a, b, bits);
    case Step::relu:
      return arb_max(ball, a, flint::Ball(), bits);
    case Step::sqrt:
      return arb_sqrtpos(ball, a, bits);
    case Step::exp:
      return arb_exp(ball, a, bits);
    case Step::log:
      return arb_log(ball, a, bits);
    case Step::sin:
      return arb_sin(ball, a, bits);
    case Step::cos:
      return arb_cos(ball, a, bits);
    case Step::erf:
      return arb_hypgeom_erf(ball, a, bits);
    default:
      throw std::logic_error("every other step gives a fraction at once");
  }
}

ca_struct* ConstantNode::expressed() {
  complete([](ConstantNode& node) { return node.exact_ != nullptr; },
           [](ConstantNode& node) { node.express(); });
  return *exact_;
}

void ConstantNode::express() {
  const auto load_exact = [](ca_struct* exact, const Real& operand) {
    if (as_fraction(operand) == nullptr) return ca_set(exact, of(operand)->expressed(), calcium());
    ca_set_fmpq(exact, flint::Fraction(*as_fraction(operand)), calcium());
  };
  flint::Exact a, b;
  // These may throw, so they come before anything is stored.
  const bool is_written_on_demand = step == Step::dot || step == Step::item;
  if (is_written_on_demand) load_exact(a, operands().front());
  if (!is_written_on_demand && (step != Step::relu || x > 0)) load_exact(a, x);
  load_exact(b, y);
  exact_ = std::make_unique<flint::Exact>();
  flint::Exact& out = *exact_;
  switch (step) {
    case Step::list:
    case Step::attention:
      return;  // they are no numbers
    case Step::dot:
    case Step::item:
    case Step::relu:
      return ca_set(out, a, calcium());
    case Step::pi:
      return ca_pi(out, calcium());
    case Step::root_of:
      return ca_set_qqbar(out, *root, calcium());
    case Step::add:
      return ca_add(out, a, b, calcium());
    case Step::subtract:
      return ca_sub(out, a, b, calcium());
    case Step::multiply:
      return ca_mul(out, a, b, calcium());
    case Step::divide:
      return ca_div(out, a, b, calcium());
    case Step::sqrt:
      return ca_sqrt(out, a, calcium());
    case Step::exp:
      return ca_exp(out, a, calcium());
    case Step::log:
      return ca_log(out, a, calcium());
    case Step::sin:
      return ca_sin(out, a, calcium());
    case Step::cos:
      return ca_cos(out, a, calcium());
    case Step::erf:
      return ca_erf(out, a, calcium());
    default:
      throw std::logic_error("every other step gives a fraction at once");
  }
}

bool ConstantNode::is_quick() {
  if (has_bulk) return false;
  std::map<const ConstantNode*, int> degrees{{nullptr, 0}};
  int total = 0;
  complete([&](ConstantNode& node) { return degrees.contains(&node); },
           [&](ConstantNode& node) {
             const int left = degrees.at(of(node.x));
             const int right = degrees.at(of(node.y));
             const bool is_product = node.step == Step::multiply || node.step == Step::divide;
             const int degree = is_product ? left + right : std::max({left, right, 1});
             degrees[&node] = std::min(degree, most_quick_degree + 1);
             total += difficulty(node);
           });
  return total <= most_quick_roots && degrees.at(this) <= most_quick_degree;
}

// On a formula that is not quick Calcium may never return, so it gets a process and 2 s of its
// time.
bool ConstantNode::is_shown(const std::function<bool(ca_struct*)>& property) {
  if (is_quick()) return property(expressed());
  return within_seconds(2, [&] { return property(expressed()) ? 1 : 0; }) == 1;
}

}  // namespace lemmacheck::detail

#endif
