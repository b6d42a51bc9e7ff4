#include "prove/smt/z3_encoding.hpp"

#include <atomic>
#include <csignal>

#include <fmt/format.h>

#include "lib/detail/run_context.hpp"
#include "prove/smt/z3_formulas.hpp"

namespace lemmacheck::detail {

#ifdef LEMMACHECK_HAS_Z3

namespace {

// Z3's own handler would keep Ctrl-C from the program. This one stops Z3, and then passes it on.
class StopsOnCtrlC {
 public:
  explicit StopsOnCtrlC(z3::solver& solver) {
    solver.set("ctrl_c", false);
    solving = solver.ctx();
    struct sigaction stop {};
    stop.sa_handler = [](int /*signal*/) {
      if (Z3_context context = solving.exchange(nullptr)) Z3_interrupt(context);
    };
    sigaction(SIGINT, nullptr, &usual_);
    if (usual_.sa_handler != SIG_IGN) sigaction(SIGINT, &stop, nullptr);
  }
  StopsOnCtrlC(const StopsOnCtrlC&) = delete;
  ~StopsOnCtrlC() {
    sigaction(SIGINT, &usual_, nullptr);
    if (solving.exchange(nullptr) == nullptr) std::raise(SIGINT);
  }

 private:
  static inline std::atomic<Z3_context> solving;
  struct sigaction usual_ {};
};

z3::check_result checked(z3::solver& solver, const Z3Formulas& formulas) {
  const z3::check_result result = [&] {
    const StopsOnCtrlC while_it_solves(solver);
    return solver.check();
  }();
  allow_interruption();
  if (result == z3::unsat && settled_questions != nullptr) {
    const char* degree = formulas.has_products() ? "N" : "L";
    settled_questions->push_back(fmt::format("(set-logic QF_{}{}RA)\n{}", degree,
                                             formulas.has_integers() ? "I" : "",
                                             solver.to_smt2("unsat")));
  }
  return result;
}

struct Attempt {
  unsigned seed;
  unsigned divisor;  // of the query's effort
};

// On products, one order of search may take a moment and another for ever. So there are several
// attempts, of which a linear question needs only the last.
Search solve(Z3Context& context, const Query& query, std::vector<Attempt> attempts) {
  Z3Formulas formulas(context, query);
  if (!formulas.has_products()) attempts = {{0, attempts.back().divisor}};
  std::string cause;
  for (const auto& [seed, divisor] : attempts) {
    z3::solver solver = formulas.solver(query.effort / divisor + 1, seed);
    const z3::check_result result = checked(solver, formulas);
    if (result == z3::unsat) return {Search::none};
    if (result == z3::sat) return formulas.values_in(solver.get_model());
    cause = solver.reason_unknown();
  }
  if (cause == "canceled" || cause == "max. resource limit exceeded")
    cause = "it used up its effort. Take fewer unknowns, or split the conclusion";
  return {.reason = "Z3 answered unknown: " + cause};
}

// Questions that allow more than this one, and are easier. If one has no solution, nor has this.
std::vector<Query> looser_than(const Query& query, bool has_products) {
  std::vector<Query> looser;
  const auto add = [&](bool is_linear, bool is_relaxed) {
    Query& added = looser.emplace_back(query);
    added.is_linear = is_linear;
    added.is_relaxed = is_relaxed;
  };
  const bool can_be_relaxed = query.has_a_length && !query.is_relaxed && !query.needs_values;
  if (can_be_relaxed) add(true, true);
  if (can_be_relaxed && has_products) add(false, true);
  if (has_products && !query.has_a_length) add(true, false);
  return looser;
}

}  // namespace

std::string without_z3() { return ""; }

Search ask_z3(std::shared_ptr<Z3Context>& context, const Query& query) {
  if (!context) context = std::make_shared<Z3Context>();
  const bool has_products = !query.is_linear && Z3Formulas(*context, query).has_products();
  for (const Query& looser : looser_than(query, has_products)) {
    if (solve(*context, looser, {{0, 4}, {1, 16}}).result == Search::none) return {Search::none};
  }
  // Z3 may never come back from products of whole numbers that have no bound.
  if (has_products && query.has_a_length && (query.grid || !query.needs_values)) {
    Query linear = query;
    linear.is_linear = true;
    return solve(*context, linear, {{0, 1}});
  }
  return solve(*context, query,
               {{0, 128}, {1, 128}, {2, 128}, {3, 128}, {4, 128}, {5, 128}, {0, 1}});
}

std::optional<Vector> list_values(std::shared_ptr<Z3Context>& context, Query query, const Real& x,
                                  std::size_t most) {
  if (!context) context = std::make_shared<Z3Context>();
  query.is_linear = true;
  query.is_relaxed = query.has_a_length;
  Z3Formulas formulas(*context, query);
  const z3::expr wanted = formulas.term_for(x);
  z3::solver solver = formulas.solver(query.effort);
  for (Vector values; values.size() <= most;) {
    const z3::check_result result = checked(solver, formulas);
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

std::optional<Vector> list_values(std::shared_ptr<Z3Context>& /*context*/, Query /*query*/,
                                  const Real& /*x*/, std::size_t /*most*/) {
  return {};
}

#endif

}  // namespace lemmacheck::detail
