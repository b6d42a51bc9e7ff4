// The solver, and the library's rules by which a proof is earned.

#include <pybind11/functional.h>

#include "prove/detail/earn.hpp"
#include "prove/detail/obligations.hpp"
#include "prove/detail/theory.hpp"
#include "python/core/bindings.hpp"
#include "python/core/rows.hpp"

namespace lemmacheck::python {
namespace {

using detail::Run;

Formula are_all_set(const Flat& statements) {
  Formula all = true;
  for (const Real& x : finite_parts(statements)) all = all && x != 0;
  return all;
}

// They are no elements of the arithmetic, whose largest may be less than theirs.
Flat any_symbols(const Solver& solver, std::size_t count, std::size_t alphabet) {
  Flat symbols;
  while (symbols.size() < count)
    symbols.push_back({solver.theory().next_unknown(detail::Sort::real)});
  solver.assume(are_symbols(finite_parts(symbols), alphabet));
  return symbols;
}

bool shows(const Solver& solver, const Flat& statements) {
  const Formula conclusion = are_all_set(statements);
  if (!detail::is_concrete(conclusion)) return solver.prove(conclusion).verdict == Answer::proved;
  if (!statements.empty()) ++detail::obligations.stated;
  return conclusion;
}

}  // namespace

void bind_solver(py::module_& module) {
  py::class_<Solver, NumberSystem>(module, "Solver")
      .def(py::init([](const NumberSystem& numbers, bool and_above) {
        if (and_above && !numbers.is_fixed())
          throw py::value_error("and_above needs an F_s, and not " + numbers.name());
        return and_above ? Solver::every_precision(numbers.precision()) : Solver(numbers);
      }))
      .def("unknowns",
           [](const Solver& solver, std::size_t count) {
             Flat x;
             for (const Real& unknown : solver.unknowns(count)) x.push_back({unknown});
             return x;
           })
      .def("assume", [](const Solver& solver,
                        const Flat& statements) { solver.assume(are_all_set(statements)); })
      .def("symbols", any_symbols)
      .def("shows", shows);

  py::enum_<Run::Ending>(module, "Ending")
      .value("passed", Run::passed)
      .value("left_out", Run::left_out)
      .value("failed", Run::failed)
      .value("broke", Run::broke);

  // Whether it is proved; a solver that hands out the counterexample, if there is one; the reason.
  using Body = std::function<std::pair<Run::Ending, std::string>(Solver)>;
  module.def("earn", [](const Solver& solver, const Body& body) {
    const Answer answer = detail::earn(solver, [&](const Solver& each) {
      const auto [ending, message] = body(each);
      return Run{ending, message};
    });
    std::optional<Solver> refuting;
    if (answer.counterexample) refuting = detail::plain_solver(*answer.counterexample);
    return std::tuple{answer.verdict == Answer::proved, refuting, answer.reason};
  });
}

}  // namespace lemmacheck::python
