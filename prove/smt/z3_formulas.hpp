#pragma once

#ifdef LEMMACHECK_HAS_Z3

#include <map>

#include <z3++.h>

#include "lib/number/formula/substitution.hpp"
#include "prove/smt/z3_encoding.hpp"

namespace lemmacheck::detail {

/// Z3 numbers its terms as they are made and freed, and its search follows those numbers. That
/// order changes with the compiler and with addresses. So terms are written in one context, which
/// never solves, and are copied from there in an order that depends only on their shape.
struct Z3Context {
  static z3::context& for_writing();
  z3::expr copy_of(const z3::expr& written);

  z3::context for_solving;
  /// For each irrational that was met, an earlier one or a fraction that it is shown to equal.
  std::map<Real, Real, ByFormula> representatives;
  std::vector<std::pair<Interval, Real>> irrationals;
};

/// What Z3 is told of each formula. Every fact is true of the formula's real value, so every real
/// run is a solution, and having no solution is a proof. Some values always meet the facts, so they
/// hide no case.
class Z3Formulas {
 public:
  Z3Formulas(Z3Context& context, const Query& query);

  /// The term for x, in the context that solves.
  z3::expr term_for(const Real& x) { return context_.copy_of(number_of(x)); }
  /// A solver that has the query's statements, and the facts about all formulas so far. Each seed
  /// gives another order of search.
  z3::solver solver(unsigned effort, unsigned seed = 0);
  bool has_products() const { return has_products_; }
  bool has_integers() const { return has_integers_; }
  Search values_in(const z3::model& model);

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

  z3::expr numeral(const Rational& x) { return z3_.real_val(x.to_string().c_str()); }
  z3::expr variable(const z3::sort& sort);
  z3::expr on_grid();
  z3::expr any_whole();
  /// In a relaxed query, states that two whole numbers are equal or at least 1 apart.
  void keep_apart(const z3::expr& x, const z3::expr& y);
  z3::expr comparison(const RealNode& node);
  z3::expr any_value_of(const RealNode& unknown);
  z3::expr times(const z3::expr& x, const z3::expr& y);

  void describe_precision();
  void require_own_precision(const Real& bits) const;
  z3::expr constant(const Real& x);
  void add_equation(const Real& x, const z3::expr& y);
  z3::expr quotient(const z3::expr& x, const z3::expr& y);
  z3::expr whole_part(const z3::expr& x);
  z3::expr function(Step step, const z3::expr& x);
  z3::expr exponential(Step step, const z3::expr& x);
  z3::expr rounded(const RealNode& node);
  z3::expr is_fraction(const Real& x);

  Z3Context& context_;
  z3::context& z3_;
  const Query& query_;
  z3::expr bits_, largest_, step_;
  std::map<Real, Encoded, ByFormula> encoded_;
  RealVector unknowns_, irrationals_;
  std::vector<z3::expr> facts_, whole_parts_;
  std::map<Step, std::vector<std::pair<z3::expr, z3::expr>>> exponentials_;  // each x with its exp
  std::vector<std::pair<z3::expr, z3::expr>> inverses_;  // each divisor, and 1 over it
  int variables_ = 0;
  bool has_products_ = false;
  bool has_integers_ = false;
};

Rational fraction_of(const z3::expr& numeral);

}  // namespace lemmacheck::detail

#endif
