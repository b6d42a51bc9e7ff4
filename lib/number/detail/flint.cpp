// The reals that are no fractions, as formulas that Arb and Calcium evaluate on demand.

#ifdef LEMMACHECK_HAS_FLINT

#include <array>
#include <map>
#include <memory>
#include <set>

#include <arb_hypgeom.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// Before FLINT 3, Calcium's headers convert from void* as only C does.
struct AnyPointer {
  void* pointer;
  template <class T>
  operator T*() const {  // NOLINT(google-explicit-constructor)
    return static_cast<T*>(pointer);
  }
};
#define flint_malloc(...) (AnyPointer{flint_malloc(__VA_ARGS__)})
#define flint_realloc(...) (AnyPointer{flint_realloc(__VA_ARGS__)})
#include <ca.h>

#include "lib/number/real.hpp"

namespace lemmacheck {
namespace {

constexpr slong most_bits = 1 << 14;
constexpr int most_quick_roots = 12;
constexpr itimerval patience{{0, 0}, {2, 0}};

template <class T, auto init, auto clear>
struct Owned {
  Owned() { init(&value); }
  Owned(const Owned&) = delete;
  ~Owned() { clear(&value); }
  operator T*() { return &value; }  // NOLINT(google-explicit-constructor)
  T value;
};

// It is never cleared, since it must outlive every Real.
ca_ctx_struct* calcium() {
  static ca_ctx_struct context;
  [[maybe_unused]] static const bool is_ready = (ca_ctx_init(&context), true);
  return &context;
}
void init_exact(ca_struct* x) { ca_init(x, calcium()); }
void clear_exact(ca_struct* x) { ca_clear(x, calcium()); }

using Ball = Owned<arb_struct, arb_init, arb_clear>;
using Exact = Owned<ca_struct, init_exact, clear_exact>;

struct Fraction : Owned<fmpq, fmpq_init, fmpq_clear> {
  explicit Fraction(const Rational& x = 0) {
    const auto top = x.numerator().to_integer();
    const auto bottom = x.denominator().to_integer();
    top&& bottom ? fmpq_set_si(*this, *top, static_cast<ulong>(*bottom))
                 : void(fmpq_set_str(*this, x.to_string().c_str(), 10));
  }
  Rational get() {
    if (!COEFF_IS_MPZ(value.num) && !COEFF_IS_MPZ(value.den)) return {value.num, value.den};
    const std::unique_ptr<char, void (*)(void*)> text(fmpq_get_str(nullptr, 10, *this), flint_free);
    return Rational::parse(text.get());
  }
};

}  // namespace

struct Real::Node : detail::Counted {
  // Equal formulas share one node, so x − x is 0 however x was made.
  using Key = std::tuple<Step, const Node*, const Node*, Rational, Rational>;
  static std::map<Key, Node*>& all() {
    static auto& nodes = *new std::map<Key, Node*>;
    return nodes;
  }

  static RealVector& waiting_to_be_freed() {
    static auto& reals = *new RealVector;
    return reals;
  }

  Step step{};
  Real x, y;
  bool is_angle = false;  // a fraction of π
  std::map<Key, Node*>::iterator entry;
  slong precision = 0;
  Ball ball;
  std::optional<Exact> exact;

  // A long sum is a long chain of nodes, so nothing here may recurse along it.
  ~Node() override {
    RealVector& orphans = waiting_to_be_freed();
    all().erase(entry);
    const bool is_outermost = orphans.empty();
    orphans.insert(orphans.end(), {0, std::exchange(x, 0), std::exchange(y, 0)});
    while (is_outermost && !orphans.empty()) {
      const Real last = std::move(orphans.back());
      orphans.pop_back();
    }
  }

  // Calls `finish` on each part of the formula that `is_done` denies, operands first.
  void complete(const auto& is_done, const auto& finish) {
    for (std::vector<Node*> path{this}; !path.empty();) {
      Node& node = *path.back();
      const auto waits_for = [&](const Real& z) { return z.node_ && !is_done(*z.node_); };
      if (waits_for(node.x) || waits_for(node.y)) {
        path.push_back(&*(waits_for(node.x) ? node.x : node.y).node_);
        continue;
      }
      if (!is_done(node)) finish(node);
      path.pop_back();
    }
  }

  arb_struct* enclosed(slong bits) {
    if (precision < bits)
      complete([&](Node& node) { return node.precision >= bits; },
               [&](Node& node) { node.enclose(bits); });
    return ball;
  }

  void enclose(slong bits) {
    Ball a, b;
    for (const auto& [out, z] : {std::pair(&a, &x), {&b, &y}})
      z->node_ ? arb_set(*out, z->node_->ball) : arb_set_fmpq(*out, Fraction(z->fraction_), bits);
    constexpr std::array binary{arb_add, arb_sub, arb_mul, arb_div, arb_max};  // y is 0 for ReLU
    constexpr std::array unary{arb_exp, arb_log, arb_sin, arb_cos, arb_hypgeom_erf};
    if (step <= Step::relu) binary.at(index())(ball, a, b, bits);
    if (step == Step::sqrt) arb_sqrtpos(ball, a, bits);
    if (step == Step::pi) arb_const_pi(ball, bits);
    if (step >= Step::exp) unary.at(index(Step::exp))(ball, a, bits);
    precision = bits;
  }

  ca_struct* expressed() {
    complete([](Node& node) { return node.exact.has_value(); }, [](Node& node) { node.express(); });
    return *exact;
  }

  void express() {
    Exact a, b;
    for (const auto& [out, z] : {std::pair(&a, &x), {&b, &y}})
      z->node_ ? ca_set(*out, *z->node_->exact, calcium())
               : ca_set_fmpq(*out, Fraction(z->fraction_), calcium());
    const bool passes_relu = step == Step::relu && x > 0;
    Exact& out = exact.emplace();
    constexpr std::array binary{ca_add, ca_sub, ca_mul, ca_div};
    constexpr std::array unary{ca_exp, ca_log, ca_sin, ca_cos, ca_erf};
    if (step <= Step::divide) binary.at(index())(out, a, b, calcium());
    if (passes_relu) ca_set(out, a, calcium());
    if (step == Step::sqrt) ca_sqrt(out, a, calcium());
    if (step == Step::pi) ca_pi(out, calcium());
    if (step >= Step::exp) unary.at(index(Step::exp))(out, a, calcium());
  }

  // Whether it has only a few roots and transcendentals, and only of fractions and of k·π.
  bool is_quick() {
    std::set<Node*> seen;
    int roots = 0;
    complete([&](Node& node) { return seen.contains(&node); },
             [&](Node& node) {
               seen.insert(&node);
               const bool is_simple = !node.x.node_ || node.x.node_->is_angle;
               if (node.step >= Step::sqrt) roots += is_simple ? 1 : most_quick_roots + 1;
             });
    return roots <= most_quick_roots;
  }

  // On any other formula Calcium may never return, so it gets a process and 2 s of its time.
  bool is_proved_zero() {
    const auto ask = [&] { return ca_check_is_zero(expressed(), calcium()) == T_TRUE; };
    if (is_quick()) return ask();
    const pid_t child = fork();
    if (child == 0) {
      setitimer(ITIMER_VIRTUAL, &patience, nullptr);
      try {
        _exit(ask() ? 0 : 1);
      } catch (...) {
        _exit(1);
      }
    }
    int status = 1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
  }

  std::size_t index(Step first = Step::add) const {
    return static_cast<std::size_t>(step) - static_cast<std::size_t>(first);
  }
};

std::string detail::without_flint() { return ""; }

Real Real::irrational(Step step, const Real& x, const Real& y) {
  if (step == Step::relu && arb_contains_zero(x.node_->enclosed(64)) == 0) return x > 0 ? x : 0;
  if (step == Step::sqrt && !x.node_) {
    Fraction root(x.fraction_);
    for (fmpz* term : {&root.value.num, &root.value.den}) fmpz_sqrt(term, term);
    if (Rational r = root.get(); r * r == x.fraction_) return r;
  }
  const auto node_of = [](const Real& z) { return z.node_ ? &*z.node_ : nullptr; };
  const auto [entry, is_new] =
      Node::all().try_emplace({step, node_of(x), node_of(y), x.fraction_, y.fraction_});
  if (is_new) {
    Node& node = *(entry->second = new Node);
    std::tie(node.step, node.x, node.y, node.entry) = std::tie(step, x, y, entry);
    const auto is_angle = [](const Real& z) { return z.node_ && z.node_->is_angle; };
    node.is_angle = step == Step::pi ||
                    ((step == Step::multiply || step == Step::divide) &&
                     (is_angle(x) ? !y.node_ : is_angle(y) && !x.node_ && step == Step::multiply));
  }
  Real result;
  result.node_ = detail::Shared<Node>(entry->second);
  return result;
}

int Real::sign() const {
  if (!node_) return fraction_.sign();
  for (slong bits = 64; bits <= most_bits; bits *= 4) {
    if (const int sign = arb_sgn_nonzero(node_->enclosed(bits))) return sign;
    if (bits == 256 && node_->is_proved_zero()) arb_zero(node_->ball);
    if (arb_is_zero(node_->ball) != 0) return 0;
  }
  throw Undecided("undecided: two reals agree to 16384 bits, and cannot be proved equal");
}

std::optional<Rational> Real::to_rational() const {
  Fraction value(fraction_);
  if (node_ && (!node_->is_quick() || ca_get_fmpq(value, node_->expressed(), calcium()) == 0))
    return {};
  return value.get();
}

Interval Real::bounds(int bits) const {
  if (!node_) return {fraction_, fraction_};
  for (slong precision = bits + 64; precision <= bits + most_bits; precision *= 2) {
    Ball scaled;
    arb_mul_2exp_si(scaled, node_->enclosed(precision), bits + 2);
    if (arb_is_finite(scaled) == 0 || mag_cmp_2exp_si(&scaled.value.rad, 0) > 0 ||
        arf_cmpabs_2exp_si(&scaled.value.mid, bits + most_bits) > 0)
      continue;
    Fraction middle;
    arf_get_fmpz(&middle.value.num, &scaled.value.mid, ARF_RND_NEAR);
    const Rational unit = Rational::power_of_two(-bits - 2);
    const Rational centre = middle.get() * unit;
    return {centre - 2 * unit, centre + 2 * unit};
  }
  throw Undecided("undecided: a real is too large, or cancels too much, to be written out");
}

std::string Real::formula() const {
  if (!node_) return fraction_.to_string();
  constexpr std::array names{"+",  "-",   "*",   "/",   "relu", "sqrt",
                             "pi", "exp", "log", "sin", "cos",  "erf"};
  std::string text = node_->step == Step::pi ? "" : node_->x.formula() + ' ';
  if (node_->step <= Step::divide) text += node_->y.formula() + ' ';
  return text + names.at(node_->index());
}

}  // namespace lemmacheck

#endif
