#include "lib/prove/detail/z3_encoding.hpp"

#include "lib/prove/detail/z3_formulas.hpp"

namespace lemmacheck::detail {

#ifdef LEMMACHECK_HAS_Z3

std::string without_z3() { return ""; }

Search ask_z3(std::shared_ptr<Z3Context>& context, const Query& query) {
  if (!context) context = std::make_shared<Z3Context>();
  Z3Formulas formulas(*context, query, /*is_linear=*/false);
  // On products, one order of search may take a moment and another for ever. So a few get a little
  // effort each, before the usual one gets it all.
  constexpr unsigned short_attempts = 6;
  const unsigned last = formulas.has_products() ? short_attempts : 0;
  std::string cause;
  for (unsigned attempt = 0; attempt <= last; ++attempt) {
    z3::solver solver = attempt < last ? formulas.solver(query.effort / 128, attempt)
                                       : formulas.solver(query.effort);
    const z3::check_result result = solver.check();
    if (result == z3::unsat) return {Search::none};
    if (result == z3::sat) return {Search::found, formulas.values_in(solver.get_model())};
    cause = solver.reason_unknown();
  }
  if (cause == "canceled" || cause == "max. resource limit exceeded")
    cause = "it used up its effort. Take fewer unknowns, or split the conclusion";
  return {.reason = "Z3 answered unknown: " + cause};
}

std::optional<Vector> list_values(std::shared_ptr<Z3Context>& context, const Query& query,
                                  const Real& x, std::size_t most) {
  if (!context) context = std::make_shared<Z3Context>();
  Z3Formulas formulas(*context, query, /*is_linear=*/true);
  const z3::expr wanted = formulas.term_for(x);
  z3::solver solver = formulas.solver(query.effort);
  for (Vector values; values.size() <= most;) {
    const z3::check_result result = solver.check();
    if (result == z3::unsat && !values.empty()) return values;
    if (result != z3::sat) break;
    const z3::expr value = solver.get_model().eval(wanted, true);
    values.push_back(fraction_of(value));
    solver.add(wanted != value);
  }
  return {};
}

#else

std::string without_z3() { return "this build has no Z3 (Debian: libz3-dev)"; }

Search ask_z3(std::shared_ptr<Z3Context>& /*context*/, const Query& /*query*/) {
  return {.reason = without_z3()};
}

std::optional<Vector> list_values(std::shared_ptr<Z3Context>& /*context*/, const Query& /*query*/,
                                  const Real& /*x*/, std::size_t /*most*/) {
  return {};
}

#endif

}  // namespace lemmacheck::detail
