#include "lib/detail/run_context.hpp"
#include "lib/number/formula/node.hpp"
#include "prove/solver.hpp"
#include "python/core/bindings.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace lemmacheck;
  using namespace lemmacheck::python;

  py::register_local_exception<Undecided>(module, "Undecided", PyExc_ArithmeticError).doc() =
      "A question about reals got no answer. That is evidence of nothing.";
  py::register_local_exception<std::domain_error>(module, "Undefined", PyExc_ArithmeticError)
      .doc() =
      "Something has no value in the arithmetic, such as 0/0, an overflow, or √2 among the "
      "fractions.";
  static const py::handle needs_number =
      py::exception<detail::NeedsNumber>(module, "NeedsNumber", PyExc_ValueError).release();
  needs_number.doc() = "Python needs a number or a truth, but this one depends on an unknown.";
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const detail::NeedsNumber&) {
      py::set_error(needs_number,
                    "Python cannot branch on an unknown, take its value or print it: use "
                    "torch.where or lemmacheck.choose");
    }
  });
  // PyTorch would have gone on with some float, so a proof whose body catches these shows nothing.
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Undecided& error) {
      detail::RunContext::current().on_refusal(error.what());
      throw;
    } catch (const std::domain_error& error) {
      detail::RunContext::current().on_refusal(error.what());
      throw;
    }
  });
  // A body's own `except Exception` must not catch it.
  py::register_local_exception<detail::UnmetHypothesis>(module, "UnmetHypothesis",
                                                        PyExc_BaseException);

  detail::allow_interruption = [] {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  };

  bind_real(module);
  bind_flat(module);
  bind_arithmetic(module);
  bind_solver(module);
}
