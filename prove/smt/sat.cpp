#include "prove/smt/sat.hpp"

#include "prove/smt/z3.hpp"

#ifdef LEMMACHECK_HAS_Z3

#include <algorithm>

#include <z3++.h>

namespace lemmacheck::detail {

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
