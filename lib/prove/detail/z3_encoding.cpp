// What Z3 is told of each term. Every fact here is true of the term's real value, so every real run
// is a solution, and having no solution is a proof. Some values always meet the facts, so they hide
// no case.

#include "lib/prove/detail/z3_encoding.hpp"

#ifdef LEMMACHECK_HAS_Z3

#include <z3++.h>

namespace lemmacheck::detail {

struct Z3Context : z3::context {};

namespace {

// Each pair of exponentials gets a fact, so the later ones are compared with the first few only.
constexpr std::size_t most_compared_exponentials = 32;

Rational fraction_of(const z3::expr& numeral) {
  return Rational::parse(Z3_get_numeral_string(numeral.ctx(), numeral));
}

Real real_of(const z3::expr& value) {
  if (!value.is_algebraic()) return fraction_of(value);
  std::vector<Rational> polynomial;
  for (const z3::expr& coefficient : value.algebraic_poly())
    polynomial.push_back(fraction_of(coefficient));
  // Z3 does not always know which root it is, but no other lies between its bounds.
  const Rational below = fraction_of(value.algebraic_lower(1));
  std::size_t index = 0;
  while (Real::root_of(polynomial, index) <= below) ++index;
  return Real::root_of(polynomial, index);
}

class Encoding {
 public:
  Encoding(z3::context& z3, const SolverTerms& terms, const Query& query)
      : z3_(z3), terms_(terms), query_(query), parts_(terms.parts_of(query.statements)) {
    // In one arithmetic, what needs no unknown has a value, which keeps products linear.
    const TermValues known =
        query.is_every_precision ? TermValues() : evaluate(terms, parts_, {query.numbers, {}});
    for (const TermId id : parts_) {
      const auto value = known.find(id);
      const bool is_number = terms[id].kind < SolverTerm::at_most;
      const bool is_known = is_number && value != known.end() && value->second.fraction();
      encoded_.emplace(id, is_known ? number(*value->second.fraction()) : encode(id));
    }
    for (const TermId id : query.statements) facts_.push_back(encoded_.at(id));
  }

  Search solve() {
    z3::solver solver = suitable_solver();
    for (const z3::expr& fact : facts_) solver.add(fact);
    const z3::check_result result = solver.check();
    if (result == z3::unsat) return {Search::none};
    if (result == z3::sat) return {Search::found, assignment_in(solver.get_model())};
    return {.reason = "Z3 answered unknown: " + solver.reason_unknown()};
  }

 private:
  z3::expr number(const Rational& x) { return z3_.real_val(x.to_string().c_str()); }
  z3::expr variable(TermId id, const z3::sort& sort) {
    return z3_.constant(z3_.int_symbol(static_cast<int>(id)), sort);
  }
  z3::expr real(TermId id) { return variable(id, z3_.real_sort()); }

  z3::expr on_grid(TermId id) {
    if (!query_.grid) return real(id);
    has_integers_ = true;
    return number(*query_.grid) * z3::to_real(variable(id, z3_.int_sort()));
  }

  z3::expr times(const z3::expr& x, const z3::expr& y) {
    if (!x.is_numeral() && !y.is_numeral()) is_nonlinear_ = true;
    return x * y;
  }

  // For every precision, B is that of the least s, or at least that of the next.
  z3::expr largest() {
    const int s = query_.numbers.precision();
    z3::expr least = number(query_.numbers.fixed_point().largest());
    if (!query_.is_every_precision) return least;
    if (!largest_) {
      largest_ = z3_.real_const("B");
      const Rational next = Rational::power_of_two(s + 1) - Rational::power_of_two(-s - 1);
      facts_.push_back(*largest_ == least || *largest_ >= number(next));
    }
    return *largest_;
  }

  // 2^-s, which is 1/(B + 2^-s).
  z3::expr step() {
    if (!query_.is_every_precision)
      return number(Rational::power_of_two(-query_.numbers.precision()));
    if (!step_) {
      step_ = z3_.real_const("step");
      facts_.push_back(*step_ > 0 && times(*step_, largest() + *step_) == 1);
    }
    return *step_;
  }

  z3::expr constant(TermId id) {
    const Real& value = terms_[id].value;
    if (value.fraction() != nullptr) return number(*value.fraction());
    const Interval around = value.bounds(64);
    z3::expr x = real(id);
    facts_.push_back(number(around.low) <= x && x <= number(around.high));
    return x;
  }

  z3::expr unknown(TermId id) {
    z3::expr x = on_grid(id);
    if (query_.numbers.is_fixed()) facts_.push_back(-largest() <= x && x <= largest());
    return x;
  }

  z3::expr reciprocal(TermId id, const z3::expr& x) {
    z3::expr y = real(id);
    facts_.push_back(x == 0 || times(x, y) == 1);
    return y;
  }

  z3::expr root(TermId id, const z3::expr& x) {
    z3::expr y = real(id);
    facts_.push_back(y >= 0 && (x < 0 || times(y, y) == x));
    return y;
  }

  // The nearest multiple of 2^-s. On the grid that is exact, with ties towards 0. Off it, this is
  // within half a step of x, and no nearer than a step to −1, 0 or 1 unless it is that.
  z3::expr nearest_step(TermId id, const z3::expr& x) {
    z3::expr y = on_grid(id);
    const z3::expr twice_error = 2 * (y - x);
    facts_.push_back(-step() <= twice_error && twice_error <= step());
    if (query_.grid) {
      facts_.push_back(z3::ite(x >= 0, twice_error<step(), twice_error> - step()));
      return y;
    }
    for (const int n : {-1, 0, 1}) facts_.push_back(y == n || y >= n + step() || y <= n - step());
    return y;
  }

  z3::expr rounded(TermId id, const z3::expr& x) {
    const z3::expr y = terms_[terms_[id].operands[0]].is_on_grid ? x : nearest_step(id, x);
    return z3::ite(y >= largest(), largest(), z3::ite(y <= -largest(), -largest(), y));
  }

  // In F_s it is 0 at −B, since exp(−B) < 2^-s / 2 for every s, and it may be flat elsewhere too.
  z3::expr exponential(TermId id, const z3::expr& x) {
    const bool is_fixed = query_.numbers.is_fixed();
    const z3::expr y = is_fixed ? on_grid(id) : real(id);
    facts_.push_back(is_fixed ? 0 <= y && y <= largest() : y > 0 && y >= 1 + x);
    const auto rises_from = [&](const z3::expr& x0, const z3::expr& y0) {
      facts_.push_back(z3::implies(x <= x0, y <= y0) && z3::implies(x >= x0, y >= y0));
      if (!is_fixed) facts_.push_back(z3::implies(y == y0, x == x0));
    };
    rises_from(number(0), number(1));
    for (const auto& [x0, y0] : exponentials_) rises_from(x0, y0);
    if (exponentials_.size() < most_compared_exponentials) exponentials_.emplace_back(x, y);
    z3::expr near_zero = z3::ite(x == 0, number(1), y);
    return is_fixed ? z3::ite(x <= -largest(), number(0), near_zero) : near_zero;
  }

  z3::expr encode(TermId id) {
    const auto operand = [&](std::size_t i) { return encoded_.at(terms_[id].operands[i]); };
    switch (terms_[id].kind) {
      case SolverTerm::constant:
        return constant(id);
      case SolverTerm::unknown:
        return unknown(id);
      case SolverTerm::largest:
        return largest();
      case SolverTerm::sum:
        return operand(0) + operand(1);
      case SolverTerm::product:
        return times(operand(0), operand(1));
      case SolverTerm::reciprocal:
        return reciprocal(id, operand(0));
      case SolverTerm::root:
        return root(id, operand(0));
      case SolverTerm::exponential:
        return exponential(id, operand(0));
      case SolverTerm::rounded:
        return rounded(id, operand(0));
      case SolverTerm::choice:
        return z3::ite(operand(0), operand(1), operand(2));
      case SolverTerm::at_most:
        return operand(0) <= operand(1);
      case SolverTerm::equal:
        return operand(0) == operand(1);
      case SolverTerm::is_fraction:  // of which Z3 knows nothing, since its numbers are the reals
        return variable(id, z3_.bool_sort());
      case SolverTerm::both:
        return operand(0) && operand(1);
      case SolverTerm::negation:
        break;
    }
    return !operand(0);
  }

  z3::solver suitable_solver() {
    const auto tactic = [&](const char* name) { return z3::tactic(z3_, name); };
    z3::solver solver(z3_, z3::solver::simple());
    if (is_nonlinear_) solver = tactic("qfnra-nlsat").mk_solver();
    if (has_integers_) {
      solver = (tactic("simplify") & tactic("solve-eqs") & tactic("simplify") & tactic("smt"))
                   .mk_solver();
    }
    // A unit of nonlinear work takes about twenty times as long.
    solver.set("rlimit", is_nonlinear_ ? query_.effort / 20 + 1 : query_.effort);
    if (!is_nonlinear_) solver.set("arith.solver", 2U);  // the simplex, which is quicker here
    return solver;
  }

  // An unknown that no statement mentions is 0. A real one that equals what stands for an
  // irrational is that irrational, so x ≥ π can be met by π.
  Assignment assignment_in(const z3::model& model) {
    const auto value_of = [&](TermId id) { return model.eval(encoded_.at(id), true); };
    std::vector<TermId> irrationals;
    for (const TermId id : parts_) {
      if (query_.numbers.is_real() && terms_[id].is_irrational()) irrationals.push_back(id);
    }
    Assignment assignment{query_.numbers, RealVector(terms_.unknowns())};
    for (const TermId id : parts_) {
      if (terms_[id].kind != SolverTerm::unknown) continue;
      Real& value = assignment.values[terms_[id].index];
      value = real_of(value_of(id));
      for (const TermId other : irrationals) {
        if (z3::eq(value_of(other), value_of(id))) value = terms_[other].value;
      }
    }
    return assignment;
  }

  z3::context& z3_;
  const SolverTerms& terms_;
  const Query& query_;
  std::vector<TermId> parts_;
  std::map<TermId, z3::expr> encoded_;
  std::vector<z3::expr> facts_;
  std::optional<z3::expr> largest_, step_;
  std::vector<std::pair<z3::expr, z3::expr>> exponentials_;  // each x with its exp(x)
  bool is_nonlinear_ = false;
  bool has_integers_ = false;
};

}  // namespace

std::string without_z3() { return ""; }

Search ask_z3(std::shared_ptr<Z3Context>& context, const SolverTerms& terms, const Query& query) {
  if (!context) context = std::make_shared<Z3Context>();
  return Encoding(*context, terms, query).solve();
}

}  // namespace lemmacheck::detail

#else

namespace lemmacheck::detail {

std::string without_z3() { return "this build has no Z3 (Debian: libz3-dev)"; }

Search ask_z3(std::shared_ptr<Z3Context>&, const SolverTerms&, const Query&) {
  return {.reason = without_z3()};
}

}  // namespace lemmacheck::detail

#endif
