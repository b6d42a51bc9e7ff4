// The formulas of the reals that are no fractions: how they are shared, enclosed and expressed.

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

bool is_written_as_angle(RealStep step, const RealNode* x, const RealNode* y) {
  const bool scales_x = x != nullptr && x->is_angle && y == nullptr;
  const bool scales_y = y != nullptr && y->is_angle && x == nullptr;
  return step == RealStep::pi || (step == RealStep::multiply && (scales_x || scales_y)) ||
         (step == RealStep::divide && scales_x);
}

// How much of `most_quick_roots` this one operation uses.
int difficulty(const RealNode& node) {
  switch (node.step) {
    case RealStep::add:
    case RealStep::subtract:
    case RealStep::multiply:
    case RealStep::divide:
    case RealStep::relu:
      return 0;
    case RealStep::root_of:
      return qqbar_degree(node.root->value) == 2 ? 1 : most_quick_roots;
    default:
      const RealNode* operand = RealNode::of(node.x);
      return operand == nullptr || operand->is_angle ? 1 : most_quick_roots + 1;
  }
}

}  // namespace

// It is never freed, since it must outlive every Real.
RealNode::Table& RealNode::all() {
  static Table& nodes = *new Table;
  return nodes;
}

Real RealNode::held(RealNode& node) {
  Real result;
  result.node_ = Shared<RealNode>(&node);
  return result;
}

Real RealNode::shared(Key key, const auto& fill) {
  const auto [entry, is_new] = all().try_emplace(std::move(key));
  if (is_new) {
    entry->second = new RealNode;
    entry->second->entry_ = entry;
    fill(*entry->second);
  }
  return held(*entry->second);
}

Real RealNode::make(RealStep step, const Real& x, const Real& y) {
  return shared({step, of(x), of(y), x.fraction_, y.fraction_, {}}, [&](RealNode& node) {
    node.step = step;
    node.x = x;
    node.y = y;
    node.is_angle = is_written_as_angle(step, of(x), of(y));
  });
}

Real RealNode::make(const AlgebraicRoot& root, const qqbar_struct* value) {
  const Key key{RealStep::root_of, nullptr, nullptr, root.index, 0, root.polynomial};
  return shared(key, [&](RealNode& node) {
    node.step = RealStep::root_of;
    node.root = std::make_unique<Root>();
    static_cast<AlgebraicRoot&>(*node.root) = root;
    qqbar_set(node.root->value, value);
  });
}

// The outermost destructor frees all the operands in a loop. The 0 shows the others that it runs.
RealNode::~RealNode() {
  static RealVector& orphans = *new RealVector;
  all().erase(entry_);
  const bool is_outermost = orphans.empty();
  orphans.insert(orphans.end(), {0, std::exchange(x, 0), std::exchange(y, 0)});
  while (is_outermost && !orphans.empty()) {
    const Real last = std::move(orphans.back());
    orphans.pop_back();
  }
}

arb_struct* RealNode::enclosed(slong bits) {
  if (precision_ < bits)
    complete([&](RealNode& node) { return node.precision_ >= bits; },
             [&](RealNode& node) { node.enclose(bits); });
  return ball_;
}

void RealNode::enclose(slong bits) {
  const auto load = [&](arb_struct* ball, const Real& z) {
    if (z.node_) return arb_set(ball, z.node_->ball_);
    arb_set_fmpq(ball, flint::Fraction(z.fraction_), bits);
  };
  flint::Ball a, b;
  load(a, x);
  load(b, y);
  precision_ = bits;
  switch (step) {
    case RealStep::fraction:
      return arb_set(ball_, a);
    case RealStep::pi:
      return arb_const_pi(ball_, bits);
    case RealStep::root_of:
      return qqbar_get_arb(ball_, root->value, bits);
    case RealStep::add:
      return arb_add(ball_, a, b, bits);
    case RealStep::subtract:
      return arb_sub(ball_, a, b, bits);
    case RealStep::multiply:
      return arb_mul(ball_, a, b, bits);
    case RealStep::divide:
      return arb_div(ball_, a, b, bits);
    case RealStep::relu:
      return arb_max(ball_, a, flint::Ball(), bits);
    case RealStep::sqrt:
      return arb_sqrtpos(ball_, a, bits);
    case RealStep::exp:
      return arb_exp(ball_, a, bits);
    case RealStep::log:
      return arb_log(ball_, a, bits);
    case RealStep::sin:
      return arb_sin(ball_, a, bits);
    case RealStep::cos:
      return arb_cos(ball_, a, bits);
    case RealStep::erf:
      return arb_hypgeom_erf(ball_, a, bits);
  }
}

ca_struct* RealNode::expressed() {
  complete([](RealNode& node) { return node.exact_.has_value(); },
           [](RealNode& node) { node.express(); });
  return *exact_;
}

void RealNode::express() {
  const auto load = [](ca_struct* exact, const Real& z) {
    if (z.node_) return ca_set(exact, *z.node_->exact_, calcium());
    ca_set_fmpq(exact, flint::Fraction(z.fraction_), calcium());
  };
  flint::Exact a, b;
  // The comparison may throw, so it comes before anything is stored.
  load(a, step == RealStep::relu && x <= 0 ? Real() : x);
  load(b, y);
  flint::Exact& out = exact_.emplace();
  switch (step) {
    case RealStep::fraction:
    case RealStep::relu:
      return ca_set(out, a, calcium());
    case RealStep::pi:
      return ca_pi(out, calcium());
    case RealStep::root_of:
      return ca_set_qqbar(out, root->value, calcium());
    case RealStep::add:
      return ca_add(out, a, b, calcium());
    case RealStep::subtract:
      return ca_sub(out, a, b, calcium());
    case RealStep::multiply:
      return ca_mul(out, a, b, calcium());
    case RealStep::divide:
      return ca_div(out, a, b, calcium());
    case RealStep::sqrt:
      return ca_sqrt(out, a, calcium());
    case RealStep::exp:
      return ca_exp(out, a, calcium());
    case RealStep::log:
      return ca_log(out, a, calcium());
    case RealStep::sin:
      return ca_sin(out, a, calcium());
    case RealStep::cos:
      return ca_cos(out, a, calcium());
    case RealStep::erf:
      return ca_erf(out, a, calcium());
  }
}

bool RealNode::is_quick() {
  std::set<RealNode*> seen;
  int total = 0;
  complete([&](RealNode& node) { return seen.contains(&node); },
           [&](RealNode& node) {
             seen.insert(&node);
             total += difficulty(node);
           });
  return total <= most_quick_roots;
}

// On a formula that is not quick Calcium may never return, so it gets a process and 2 s of its
// time.
bool RealNode::is_shown(const std::function<bool(ca_struct*)>& property) {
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

Structure structure_of(const Real& x) {
  const RealNode* node = RealNode::of(x);
  if (node == nullptr) return {};
  switch (node->step) {
    case RealStep::pi:
      return {node->step, {}, {}, node};
    case RealStep::root_of:
      return {node->step, {}, *node->root, node};
    case RealStep::add:
    case RealStep::subtract:
    case RealStep::multiply:
    case RealStep::divide:
      return {node->step, {node->x, node->y}, {}, node};
    default:
      return {node->step, {node->x}, {}, node};
  }
}

}  // namespace lemmacheck::detail

#endif
