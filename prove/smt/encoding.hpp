#pragma once

#ifdef LEMMACHECK_HAS_Z3

#include <map>

#include <z3++.h>

#include "lib/number/formula/substitution.hpp"
#include "prove/smt/z3.hpp"

namespace lemmacheck::detail::smt {

/// Z3 numbers its terms as they are made and freed, and its search follows those numbers. That
/// order changes with the compiler and with addresses. So terms are written in one context, which
/// never solves, and are copied from there in an order that depends only on their shape.
struct Session {
  std::optional<std::chrono::steady_clock::time_point> deadline;

  static z3::context& for_writing();
  /// It is made on demand, since most concrete runs ask nothing.
  z3::context& for_solving();

  std::unique_ptr<z3::context> solving;
  /// For each irrational that was met, an earlier one or a fraction that it is shown to equal.
  std::map<Real, Real, ByFormula> representatives;
  std::vector<std::pair<Interval, Real>> irrationals;
};

/// What Z3 is told of each formula. Every fact is true of the formula's real value, so every real
/// run is a solution, and having no solution is a proof. Some values always meet the facts, so they
/// hide no case.
class Encoding {
 public:
  Encoding(const Problem& problem, const Abstraction& abstraction);

  // These two are in the context that solves.
  z3::expr term_for(const Real& x);
  /// The problem's statements, and the facts about all formulas so far.
  z3::expr_vector facts();

  const Shape& shape() const { return shape_; }
  const RealVector& unknowns() const { return unknowns_; }
  const RealVector& irrationals() const { return irrationals_; }

 private:
  /// What a value in F_s is known to be a multiple of.
  enum class Grid { none, step, one };
  struct Encoded {
    z3::expr expression;
    Grid grid = Grid::none;
    bool has_an_element = false;  ///< whether it depends on any unknown but s
  };

  void add(const Real& formula);
  z3::expr encode(const RealNode& node, const Real& formula);
  Grid grid_of(const Real& formula) const;
  z3::expr number_of(const Real& x);
  z3::expr truth_of(const Real& statement);

  z3::expr numeral(const Rational& x) {
    const std::optional<std::int64_t> whole = x.to_integer();
    return whole ? z3_.real_val(*whole) : z3_.real_val(x.to_string().c_str());
  }
  z3::expr variable(const z3::sort& sort);
  z3::expr on_grid();
  z3::expr any_whole();
  /// If integers are relaxed, states that two whole numbers are equal or at least 1 apart.
  void keep_apart(const z3::expr& x, const z3::expr& y);
  z3::expr comparison(const RealNode& node);
  z3::expr any_value(bool is_whole, bool is_in_fixed_point);
  z3::expr any_value_of(const RealNode& unknown);
  z3::expr times(const z3::expr& x, const z3::expr& y);

  void describe_precision();
  void require_own_precision(const Real& bits) const;
  z3::expr constant(const Real& x);
  void add_equation(const Real& x, const z3::expr& y);
  z3::expr quotient(const z3::expr& x, const z3::expr& y);
  z3::expr whole_part(const Real& formula);
  z3::expr function(Step step, const z3::expr& x);
  z3::expr exponential(Step step, const z3::expr& x);
  z3::expr rounded(const RealNode& node);
  z3::expr is_fraction(const Real& x);

  Session& session_;
  z3::context& z3_;
  const Problem& problem_;
  Abstraction abstraction_;
  z3::expr bits_, largest_, step_;
  std::map<Real, Encoded, ByFormula> encoded_;
  RealVector unknowns_, irrationals_;
  std::vector<z3::expr> facts_, whole_parts_;
  std::map<Step, std::vector<std::pair<z3::expr, z3::expr>>> exponentials_;  // each x with its exp
  std::vector<std::pair<z3::expr, z3::expr>> inverses_;  // each divisor, and 1 over it
  int variables_ = 0;
  Shape shape_;
};

Rational fraction_of(const z3::expr& numeral);

}  // namespace lemmacheck::detail::smt

#endif
