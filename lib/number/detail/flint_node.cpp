// How the formulas of irrational numbers are enclosed and expressed.

#ifdef LEMMACHECK_HAS_FLINT

#include "lib/number/detail/flint_node.hpp"

#include <set>

#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lemmacheck::detail {
namespace {

using flint::calcium;

constexpr int most_quick_roots = 12;
constexpr itimerval patience{{0, 0}, {2, 0}};

bool is_written_as_angle(Step step, const KnownNode* x, const KnownNode* y) {
  const bool scales_x = x != nullptr && x->is_angle && y == nullptr;
  const bool scales_y = y != nullptr && y->is_angle && x == nullptr;
  return step == Step::pi || (step == Step::multiply && (scales_x || scales_y)) ||
         (step == Step::divide && scales_x);
}

// How much of `most_quick_roots` this one operation uses.
int difficulty(const KnownNode& node) {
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
      const KnownNode* operand = KnownNode::of(node.x);
      return operand == nullptr || operand->is_angle ? 1 : most_quick_roots + 1;
  }
}

}  // namespace

Real KnownNode::make(Step step, const Real& x, const Real& y) {
  auto node = std::make_unique<KnownNode>();
  node->step = step;
  node->x = x;
  node->y = y;
  node->is_angle = is_written_as_angle(step, of(x), of(y));
  return shared(std::move(node));
}

arb_struct* KnownNode::enclosed(slong bits) {
  if (precision_ < bits)
    complete([&](KnownNode& node) { return node.precision_ >= bits; },
             [&](KnownNode& node) { node.enclose(bits); });
  return ball_;
}

void KnownNode::enclose(slong bits) {
  const auto load = [&](arb_struct* ball, const Real& operand) {
    if (operand.fraction() == nullptr) return arb_set(ball, of(operand)->ball_);
    arb_set_fmpq(ball, flint::Fraction(*operand.fraction()), bits);
  };
  flint::Ball a, b;
  load(a, x);
  load(b, y);
  precision_ = bits;
  switch (step) {
    case Step::pi:
      return arb_const_pi(ball_, bits);
    case Step::root_of:
      return qqbar_get_arb(ball_, *root, bits);
    case Step::add:
      return arb_add(ball_, a, b, bits);
    case Step::subtract:
      return arb_sub(ball_, a, b, bits);
    case Step::multiply:
      return arb_mul(ball_, a, b, bits);
    case Step::divide:
      return arb_div(ball_, a, b, bits);
    case Step::relu:
      return arb_max(ball_, a, flint::Ball(), bits);
    case Step::sqrt:
      return arb_sqrtpos(ball_, a, bits);
    case Step::exp:
      return arb_exp(ball_, a, bits);
    case Step::log:
      return arb_log(ball_, a, bits);
    case Step::sin:
      return arb_sin(ball_, a, bits);
    case Step::cos:
      return arb_cos(ball_, a, bits);
    case Step::erf:
      return arb_hypgeom_erf(ball_, a, bits);
    default:
      throw std::logic_error("every other step gives a fraction at once");
  }
}

ca_struct* KnownNode::expressed() {
  complete([](KnownNode& node) { return node.exact_.has_value(); },
           [](KnownNode& node) { node.express(); });
  return *exact_;
}

void KnownNode::express() {
  const auto load = [](ca_struct* exact, const Real& operand) {
    if (operand.fraction() == nullptr) return ca_set(exact, *of(operand)->exact_, calcium());
    ca_set_fmpq(exact, flint::Fraction(*operand.fraction()), calcium());
  };
  flint::Exact a, b;
  // The comparison may throw, so it comes before anything is stored.
  load(a, step == Step::relu && x <= 0 ? Real() : x);
  load(b, y);
  flint::Exact& out = exact_.emplace();
  switch (step) {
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

bool KnownNode::is_quick() {
  std::set<KnownNode*> seen;
  int total = 0;
  complete([&](KnownNode& node) { return seen.contains(&node); },
           [&](KnownNode& node) {
             seen.insert(&node);
             total += difficulty(node);
           });
  return total <= most_quick_roots;
}

// On a formula that is not quick Calcium may never return, so it gets a process and 2 s of its
// time.
bool KnownNode::is_shown(const std::function<bool(ca_struct*)>& property) {
  if (is_quick()) return property(expressed());
  const pid_t child = fork();
  if (child == 0) {
    setitimer(ITIMER_VIRTUAL, &patience, nullptr);
    try {
      _exit(property(expressed()) ? 0 : 1);
    } catch (...) {
      _exit(1);
    }
  }
  int status = 1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace lemmacheck::detail

#endif
