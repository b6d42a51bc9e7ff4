#include "prove/smt/z3.hpp"

#include <atomic>
#include <csignal>
#include <future>

#include <fmt/format.h>

#include "lib/detail/time_limit.hpp"
#include "prove/smt/encoding.hpp"

namespace lemmacheck::detail {

#ifdef LEMMACHECK_HAS_Z3

std::string without_z3() { return ""; }

namespace smt {
namespace {

// Z3's own handler would keep Ctrl-C from the program. This one stops Z3, and then passes it on.
class StopsOnCtrlC {
 public:
  explicit StopsOnCtrlC(z3::solver& solver) {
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

void set_effort(z3::solver& solver, unsigned effort) {
  solver.ctx().set("rlimit", std::to_string(effort).c_str());
}

z3::solver solver_for(const z3::expr_vector& facts, const Problem& problem, const Shape& shape,
                      const Strategy& strategy) {
  z3::context& context = problem.session->for_solving();
  const auto tactic = [&](const char* name) { return z3::tactic(context, name); };
  z3::solver solver(context, z3::solver::simple());
  if (strategy.decomposes) {
    solver = tactic("qfnra-nlsat").mk_solver();
    solver.set("seed", strategy.seed);
    solver.set("shuffle_vars", strategy.seed > 0);
  } else {
    if (shape.has_integers) {
      const z3::tactic simplify = tactic("simplify");
      solver = (simplify & tactic("solve-eqs") & simplify & tactic("smt")).mk_solver();
    }
    solver.set("random_seed", strategy.seed);
  }
  // Once a solver has a fact, setting an option takes longer than most questions do.
  solver.set("ctrl_c", false);
  set_effort(solver, strategy.effort);
  if (strategy.uses_simplex) solver.set("arith.solver", 2U);
  for (const z3::expr& fact : facts) solver.add(fact);
  return solver;
}

// Printing makes terms, which would change Z3's later searches. So it gets a context of its own.
// The facts go through no solver, which would simplify them and leave a checker to trust that.
std::string script_of(const z3::expr_vector& facts, const Shape& shape, const char* status) {
  z3::context printing;
  const z3::expr_vector copies(printing, facts);
  const z3::array<Z3_ast> assertions(copies);
  const std::string logic =
      fmt::format("QF_{}{}RA", shape.has_products ? "N" : "L", shape.has_integers ? "I" : "");
  return Z3_benchmark_to_smtlib_string(printing, nullptr, logic.c_str(), status, "",
                                       assertions.size(), assertions.ptr(),
                                       printing.bool_val(true));
}

// Z3's own timer keeps a thread, which a copy of this process would wait for in vain.
z3::check_result answer_before(std::chrono::steady_clock::time_point deadline, z3::solver& solver) {
  std::promise<void> end;
  std::future<bool> is_late = std::async(std::launch::async, [&, ended = end.get_future()] {
    if (ended.wait_until(deadline) == std::future_status::ready) return false;
    Z3_interrupt(solver.ctx());
    return true;
  });
  const z3::check_result answer = [&, ends_with_this = std::move(end)] { return solver.check(); }();
  return is_late.get() ? z3::unknown : answer;
}

z3::check_result answer_of(z3::solver& solver, const Problem& problem) {
  const z3::check_result answer = [&] {
    const StopsOnCtrlC while_it_solves(solver);
    return problem.session->deadline ? answer_before(*problem.session->deadline, solver)
                                     : solver.check();
  }();
  allow_interruption();
  return answer;
}

// Rounded up, and at most `most`.
unsigned seconds_left(const Problem& problem, unsigned most = 1) {
  if (!problem.session->deadline) return most;
  const auto left = std::chrono::ceil<std::chrono::seconds>(*problem.session->deadline -
                                                            std::chrono::steady_clock::now());
  return static_cast<unsigned>(std::clamp<std::int64_t>(left.count(), 0, most));
}

constexpr const char* out_of_time = "it ran out of time";

// On products Z3 may ignore its limit, once its numbers have grown. So all but a short search runs
// in a process of its own.
std::optional<z3::check_result> answer_in_time(z3::solver& solver, const Problem& problem,
                                               const Strategy& strategy) {
  constexpr unsigned short_search = 50'000;
  if (!problem.has_unbounded_integers) {
    set_effort(solver, std::min(strategy.effort, short_search));
    const z3::check_result answer = answer_of(solver, problem);
    if (answer != z3::unknown || strategy.effort <= short_search) return answer;
    set_effort(solver, strategy.effort);
  }
  const unsigned seconds = seconds_left(problem, strategy.seconds);
  if (seconds == 0) return {};
  const std::optional<int> answer = within_seconds(seconds, [&] { return solver.check(); });
  if (!answer) return {};
  // The values are needed in this process, and the same search finds them again.
  return *answer == z3::sat ? answer_of(solver, problem) : static_cast<z3::check_result>(*answer);
}

Result status_of(z3::solver& solver, const z3::expr_vector& facts, const Problem& problem,
                 const Shape& shape, const Strategy& strategy) {
  Result result{.numbers = problem.numbers, .shape = shape};
  const std::optional<z3::check_result> in_time =
      shape.has_products ? answer_in_time(solver, problem, strategy) : answer_of(solver, problem);
  result.ran_out_of_time = !in_time || (in_time == z3::unknown && seconds_left(problem) == 0);
  const z3::check_result answer = in_time.value_or(z3::unknown);
  if (answer == z3::unknown)
    result.reason = result.ran_out_of_time ? out_of_time : "it used up its effort";
  if (answer == z3::sat) result.status = Result::satisfiable;
  if (answer == z3::unsat) result.status = Result::unsatisfiable;
  if (answer == z3::unsat && problem.wants_script) result.script = script_of(facts, shape, "unsat");
  return result;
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

// A real unknown that equals what stands for an irrational is that irrational, so x ≥ π can be met
// by π.
void read_values(Result& result, const z3::model& model, Encoding& encoding,
                 const Problem& problem) {
  const auto value_of = [&](const Real& x) { return model.eval(encoding.term_for(x), true); };
  result.unknowns = encoding.unknowns();
  for (const Real& unknown : result.unknowns) {
    Real& value = result.values.emplace_back(real_of(value_of(unknown)));
    if (!problem.numbers.is_real()) continue;
    for (const Real& irrational : encoding.irrationals()) {
      if (z3::eq(value_of(irrational), value_of(unknown))) value = irrational;
    }
  }
  for (const Real& x : problem.watched) result.watched.push_back(real_of(value_of(x)));
}

}  // namespace

std::shared_ptr<Session> new_session() { return std::make_shared<Session>(); }

void set_deadline(const std::shared_ptr<Session>& session,
                  std::optional<std::chrono::steady_clock::time_point> deadline) {
  session->deadline = deadline;
}

Result check(const Problem& problem, const Method& method) {
  if (seconds_left(problem) == 0) return {.reason = out_of_time, .ran_out_of_time = true};
  Encoding encoding(problem, method.abstraction);
  const Strategy strategy = method.strategy(encoding.shape());
  const z3::expr_vector facts = encoding.facts();
  z3::solver solver = solver_for(facts, problem, encoding.shape(), strategy);
  Result result = status_of(solver, facts, problem, encoding.shape(), strategy);
  if (result.status == Result::satisfiable)
    read_values(result, solver.get_model(), encoding, problem);
  return result;
}

std::string open_script_of(const Problem& problem) {
  Encoding encoding(problem, {});
  return script_of(encoding.facts(), encoding.shape(), "unknown");
}

Shape shape_of(const Problem& problem, const Abstraction& abstraction) {
  return Encoding(problem, abstraction).shape();
}

Result list_values(const Problem& problem, const Method& method, const Real& x, std::size_t most) {
  if (seconds_left(problem) == 0) return {};
  Encoding encoding(problem, method.abstraction);
  const z3::expr wanted = encoding.term_for(x);
  const Strategy strategy = method.strategy(encoding.shape());
  z3::expr_vector facts = encoding.facts();
  z3::solver solver = solver_for(facts, problem, encoding.shape(), strategy);
  for (RealVector values; values.size() <= most;) {
    Result result = status_of(solver, facts, problem, encoding.shape(), strategy);
    result.watched = values;
    if (result.status == Result::unsatisfiable && !values.empty()) return result;
    if (result.status != Result::satisfiable) break;
    const z3::expr value = solver.get_model().eval(wanted, true);
    values.emplace_back(fraction_of(value));
    facts.push_back(wanted != value);
    solver.add(facts.back());
  }
  return {};
}

}  // namespace smt

#else

std::string without_z3() { return "this build has no Z3 (Debian: libz3-dev)"; }

std::shared_ptr<smt::Session> smt::new_session() { return {}; }
void smt::set_deadline(const std::shared_ptr<Session>&,
                       std::optional<std::chrono::steady_clock::time_point>) {}
void smt::prepare_for_copies() {}
smt::Result smt::check(const Problem&, const Method&) { return {.reason = without_z3()}; }
std::string smt::open_script_of(const Problem&) { return ""; }
smt::Shape smt::shape_of(const Problem&, const Abstraction&) { return {}; }
smt::Result smt::list_values(const Problem&, const Method&, const Real&, std::size_t) { return {}; }

#endif

}  // namespace lemmacheck::detail
