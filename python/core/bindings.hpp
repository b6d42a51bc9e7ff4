#pragma once

#include <optional>

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "python/core/extended.hpp"

// All reals share one table of formulas. So no call here releases the GIL, which guards it. That
// also keeps other threads out of the library while a comparison forks.

namespace lemmacheck::python {

namespace py = pybind11;

/// A Python or NumPy number at its exact value. It is empty for any other object.
std::optional<Extended> number_in(py::handle object);
/// The same, but it throws TypeError for any other object.
Extended number_of(py::handle object);

/// What a Real and a Flat can both do, by the names that NumPy looks for on an object.
struct Unary {
  const char* name;
  const char* doc;
  Extended (*function)(const Extended&);
};
const std::vector<Unary>& unary_functions();

void bind_real(py::module_& module);
void bind_flat(py::module_& module);
void bind_arithmetic(py::module_& module);
void bind_solver(py::module_& module);

}  // namespace lemmacheck::python
