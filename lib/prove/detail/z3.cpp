// All that touches Z3.

#include "lib/prove/detail/sat.hpp"
#include "lib/prove/detail/theory.hpp"

#ifdef LEMMACHECK_HAS_Z3

#include <z3++.h>

namespace lemmacheck::detail {

// One context for each argument, whose terms all live as long as it does. So Z3's search does not
// depend on earlier cases, or on addresses.
struct Z3Terms {
  struct Term {
    z3::expr expression;
    bool is_nonlinear, has_integers;
  };
  z3::context z3;
  std::map<SharedExpression, Term> done;

  const Term& operator()(const SharedExpression& x) {
    if (const auto found = done.find(x); found != done.end()) return found->second;
    std::vector<z3::expr> of;
    bool is_nonlinear = false;
    bool has_integers = x->kind == Expression::is_integer;
    for (const SharedExpression& operand : x->operands) {
      const Term& term = (*this)(operand);
      of.push_back(term.expression);
      is_nonlinear = is_nonlinear || term.is_nonlinear;
      has_integers = has_integers || term.has_integers;
    }
    if (x->kind == Expression::product && !of[0].is_numeral() && !of[1].is_numeral())
      is_nonlinear = true;
    return done.emplace(x, Term{built(*x, of), is_nonlinear, has_integers}).first->second;
  }

  z3::solver solver_for(const Term& goal, unsigned effort) {
    const auto tactic = [&](const char* name) { return z3::tactic(z3, name); };
    z3::solver solver =
        goal.has_integers
            ? (tactic("simplify") & tactic("solve-eqs") & tactic("simplify") & tactic("smt"))
                  .mk_solver()
        : goal.is_nonlinear ? tactic("qfnra-nlsat").mk_solver()
                            : z3::solver(z3, z3::solver::simple());
    solver.set("rlimit", goal.is_nonlinear ? effort / 20 + 1 : effort);  // whose units are slower
    if (!goal.is_nonlinear) solver.set("arith.solver", 2U);  // the simplex, which is quicker here
    solver.add(goal.expression);
    return solver;
  }

  z3::expr fresh(const z3::sort& sort) {
    return z3.constant(z3.int_symbol(static_cast<int>(done.size())), sort);
  }

  z3::expr built(const Expression& x, const std::vector<z3::expr>& of) {
    switch (x.kind) {
      case Expression::constant:
        return z3.real_val(x.value.to_string().c_str());
      case Expression::unknown:
        return fresh(z3.real_sort());
      case Expression::sum:
        return of[0] + of[1];
      case Expression::product:
        return of[0] * of[1];
      case Expression::choice:
        return z3::ite(of[0], of[1], of[2]);
      case Expression::at_most:
        return of[0] <= of[1];
      case Expression::equal:
        return of[0] == of[1];
      case Expression::is_integer:
        return of[0] == z3::to_real(fresh(z3.int_sort()));  // so it must not be negated
      case Expression::both:
        return of[0] && of[1];
      case Expression::negation:
        break;
    }
    return !of[0];
  }
};

std::string without_z3() { return ""; }

std::optional<Assignment> ask_z3(std::shared_ptr<Z3Terms>& terms, const SharedExpression& goal,
                                 const SymbolicVector& unknowns, unsigned effort) {
  if (!terms) terms = std::make_shared<Z3Terms>();
  z3::solver solver = terms->solver_for((*terms)(goal), effort);
  const z3::check_result result = solver.check();
  if (result == z3::unknown)
    throw std::runtime_error("Z3 answered unknown: " + solver.reason_unknown());
  if (result == z3::unsat) return {};

  const z3::model model = solver.get_model();
  Assignment values;
  for (const Symbolic& x : unknowns) {
    z3::expr value = model.eval((*terms)(x.expression()).expression, true);
    if (value.is_algebraic()) value = value.algebraic_lower(20);
    values[x.expression()] = Rational::parse(Z3_get_numeral_string(terms->z3, value));
  }
  return values;
}

struct Sat::State {
  z3::context context;
  z3::solver solver{context, "QF_FD"};
  std::optional<z3::model> model;

  z3::expr term(Literal literal) {
    const z3::expr variable =
        context.constant(context.int_symbol(static_cast<int>(literal / 2)), context.bool_sort());
    return literal % 2 == 1 ? !variable : variable;
  }
  z3::expr_vector terms(std::initializer_list<Literal> literals) {
    z3::expr_vector all(context);
    for (const Literal literal : literals) all.push_back(term(literal));
    return all;
  }
};

Sat::Sat() : state_(std::make_unique<State>()) {}

void Sat::add_clause(std::initializer_list<Literal> literals) {
  state_->solver.add(z3::mk_or(state_->terms(literals)));
}

std::optional<bool> Sat::solve(std::initializer_list<Literal> assumptions, unsigned conflicts,
                               std::chrono::milliseconds time) {
  z3::params limits(state_->context);
  limits.set("max_conflicts", conflicts);
  limits.set("timeout",
             static_cast<unsigned>(std::clamp<std::int64_t>(time.count(), 1, INT32_MAX)));
  limits.set("ctrl_c", false);
  state_->solver.set(limits);
  const z3::check_result result = state_->solver.check(state_->terms(assumptions));
  if (result == z3::sat) state_->model = state_->solver.get_model();
  return result == z3::unknown ? std::nullopt : std::optional(result == z3::sat);
}

bool Sat::is_true(Literal literal) const {
  return state_->model->eval(state_->term(literal), true).is_true();
}

#else

namespace lemmacheck::detail {

std::string without_z3() { return "this build has no Z3 (Debian: libz3-dev)"; }

std::optional<Assignment> ask_z3(std::shared_ptr<Z3Terms>&, const SharedExpression&,
                                 const SymbolicVector&, unsigned) {
  throw std::runtime_error(without_z3());
}

struct Sat::State {};
Sat::Sat() { throw std::runtime_error(without_z3()); }
void Sat::add_clause(std::initializer_list<Literal>) {}
std::optional<bool> Sat::solve(std::initializer_list<Literal>, unsigned,
                               std::chrono::milliseconds) {
  return {};
}
bool Sat::is_true(Literal) const { return false; }

#endif

Sat::~Sat() = default;

}  // namespace lemmacheck::detail
