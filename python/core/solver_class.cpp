// The solver, and the library's check of a proof.

#include <pybind11/functional.h>

#include "prove/check_proof.hpp"
#include "python/core/bindings.hpp"
#include "python/core/rounding_errors.hpp"

namespace lemmacheck::python {
namespace {

using detail::Ending;
using detail::ProofResult;

Formula are_all_set(const Flat& statements) {
  Formula all = true;
  for (const Real& x : finite_parts(statements)) all = all && x != 0;
  return all;
}

Flat flat_of(const RealVector& x) {
  Flat flat;
  for (const Real& value : x) flat.push_back({value});
  return flat;
}

// An empty list of statements adds no obligation to the proof.
bool shows(const Solver& solver, const Flat& statements, const Flat& compared) {
  RealVector values = finite_parts(statements);
  for (const Extended& x : compared) values.insert(values.end(), {x.finite, x.infinity});
  return statements.empty() ||
         detail::is_shown(solver, are_all_set(statements), "a compared number", values);
}

std::chrono::steady_clock::time_point after(double seconds) {
  constexpr double century = 3.2e9;  // the clock could not hold an infinity
  const std::chrono::duration<double> time(std::min(seconds, century));
  return std::chrono::steady_clock::now() +
         std::chrono::duration_cast<std::chrono::steady_clock::duration>(time);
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
           [](const Solver& solver, std::size_t count) { return flat_of(solver.unknowns(count)); })
      .def("assume", [](const Solver& solver,
                        const Flat& statements) { solver.assume(are_all_set(statements)); })
      .def("symbols", [](const Solver& solver, std::size_t count,
                         std::size_t alphabet) { return flat_of(solver.tokens(count, alphabet)); })
      .def("shows", shows)
      .def("with_errors",
           [](const Solver& solver, const Flat& x, double relative, double absolute) {
             return with_errors(solver, x, {relative, absolute});
           })
      .def("affine_with_errors",
           [](const Solver& solver, const Flat& x, const Flat& w, const Flat& bias,
              std::array<std::size_t, 4> shape, double per_term, double relative, double absolute) {
             return affine_with_errors(solver, x, w, bias, {shape[0], shape[1], shape[2], shape[3]},
                                       per_term, {relative, absolute});
           });

  py::enum_<Ending::Kind>(module, "Ending")
      .value("passed", Ending::passed)
      .value("left_out", Ending::left_out)
      .value("failed", Ending::failed)
      .value("undecided", Ending::undecided)
      .value("broke", Ending::broke);

  // The verdict, its reason, and the share that is settled. If it is refuted, the body's last run
  // was on the counterexample. The body is told whether its inputs are concrete.
  using Body = std::function<std::pair<Ending::Kind, std::string>(Solver, bool)>;
  module.def("check_proof", [](const Solver& solver, const Body& body, double seconds,
                               unsigned threads, const std::function<void(double)>& on_progress,
                               const std::function<std::string()>& place) {
    const auto run = [&](const Solver& each) {
      const auto [kind, message] = body(each, detail::ProofRun::current()->has_given_inputs());
      return Ending{kind, message};
    };
    const ProofResult result = detail::check_proof(
        {.arithmetic = solver,
         .body = run,
         .limits = {.deadline = after(seconds), .threads = threads, .on_progress = on_progress},
         .place = place});
    if (result.theorem) return std::tuple("proved", result.reason, 1.0);
    return std::tuple(result.kind == ProofResult::refuted ? "refuted" : "unknown", result.reason,
                      result.settled);
  });
}

}  // namespace lemmacheck::python
