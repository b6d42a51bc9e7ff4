// lemmacheck.Real and lemmacheck.Formula.

#include "lib/number/formula/node.hpp"
#include "python/core/bindings.hpp"
#include "python/core/ties.hpp"

namespace lemmacheck::python {
namespace {

using Number = const Extended&;

py::object from_module(const char* module, const char* name) {
  return py::module_::import(module).attr(name);
}

// Python refuses to turn a long int into text, but not a Decimal.
Rational whole_of(py::handle integer) {
  int overflows = 0;
  const long long small = PyLong_AsLongLongAndOverflow(integer.ptr(), &overflows);
  if (overflows == 0) return small;
  return Rational::parse(std::string(py::str(from_module("decimal", "Decimal")(integer))));
}

py::int_ int_of(const Rational& whole) {
  if (const std::optional<std::int64_t> small = whole.to_integer()) return *small;
  return from_module("decimal", "Decimal")(whole.to_string());
}

py::object fraction_of(const Rational& x) {
  return from_module("fractions", "Fraction")(int_of(x.numerator()), int_of(x.denominator()));
}

py::object truth_of(const Formula& statement) {
  return detail::is_concrete(statement) ? py::bool_(statement.is(true)) : py::cast(statement);
}

Formula statement_in(py::handle object) { return !is_equal(number_of(object), {0}); }

py::object not_implemented() { return py::reinterpret_borrow<py::object>(Py_NotImplemented); }

// Both `x op other` and `other op x`.
void define_operator(py::class_<Extended>& real, const std::string& name,
                     Extended (*function)(Number, Number)) {
  real.def(("__" + name + "__").c_str(), [=](Number x, py::handle other) {
    const std::optional<Extended> y = number_in(other);
    return y ? py::cast(function(x, *y)) : not_implemented();
  });
  real.def(("__r" + name + "__").c_str(), [=](Number x, py::handle other) {
    const std::optional<Extended> y = number_in(other);
    return y ? py::cast(function(*y, x)) : not_implemented();
  });
}

void define_comparison(py::class_<Extended>& real, const char* name,
                       Formula (*holds)(Number, Number)) {
  real.def(name, [=](Number x, py::handle other) {
    // Python would call it unequal to any number of a kind that neither side knows.
    const bool is_number =
        number_in(other) || py::isinstance(other, from_module("numbers", "Number"));
    return is_number ? truth_of(holds(x, number_of(other))) : not_implemented();
  });
}

Extended absolute(Number x) { return {abs(x.finite), abs(x.infinity)}; }

// Equal numbers must hash alike, so a formula that is a fraction hashes as that.
py::ssize_t hash_of(Number x) {
  const std::optional<Rational> fraction =
      known(x).infinity == 0 ? x.finite.to_rational() : std::nullopt;
  return py::hash(fraction ? fraction_of(*fraction) : py::float_(to_double(x)));
}

void define_operators(py::class_<Extended>& real) {
  define_operator(real, "add", sum);
  define_operator(real, "sub", difference);
  define_operator(real, "mul", product);
  define_operator(real, "truediv", quotient);
  define_operator(real, "pow", power);
  define_operator(real, "floordiv", floor_quotient);
  define_operator(real, "mod", [](Number x, Number y) {
    return difference(x, product(y, floor_quotient(x, y)));
  });
  real.def("__neg__", [](Number x) { return difference({0}, x); });
  real.def("__pos__", [](Number x) { return x; });
  real.def("__abs__", absolute);

  real.def("__hash__", hash_of);
  define_comparison(real, "__eq__", is_equal);
  define_comparison(real, "__ne__", [](Number x, Number y) { return !is_equal(x, y); });
  define_comparison(real, "__le__", is_at_most);
  define_comparison(real, "__ge__", [](Number x, Number y) { return is_at_most(y, x); });
  define_comparison(real, "__lt__", [](Number x, Number y) { return !is_at_most(y, x); });
  define_comparison(real, "__gt__", [](Number x, Number y) { return !is_at_most(x, y); });
}

py::int_ truncated(Number x) {
  const Real value = known_finite(x);
  return int_of(
      Rational(is_at_most({0}, x) ? floor_behind_a_mask(value) : -floor_behind_a_mask(-value)));
}

// A tie goes to the even neighbour, as in Python.
Real nearest_even(const Real& x) {
  const Real above = floor_behind_a_mask(x + Real(1, 2));
  return above - (is_equal({above}, {x + Real(1, 2)}) && 2 * floor(above / 2) != above);
}

py::object rounded_to_digits(Number x, std::optional<int> digits) {
  if (!digits) return int_of(Rational(nearest_even(known_finite(x))));
  const Real unit = power({10}, {*digits}).finite;
  return py::cast(Extended{nearest_even(finite_part(x) * unit) / unit});
}

void define_conversions(py::class_<Extended>& real) {
  real.def("__bool__", [](Number x) { return is_equal(x, {0}).is(false); });
  real.def("__float__", to_double);
  real.def("__int__", truncated);
  real.def("__trunc__", truncated);
  real.def("__floor__",
           [](Number x) { return int_of(Rational(floor_behind_a_mask(known_finite(x)))); });
  real.def("__ceil__",
           [](Number x) { return int_of(Rational(-floor_behind_a_mask(-known_finite(x)))); });
  real.def("__round__", rounded_to_digits, py::arg("ndigits") = py::none());
  real.def("__repr__", [](Number x) { return to_string(x); });
  real.def("__copy__", [](Number x) { return x; });
  real.def("__deepcopy__", [](Number x, py::handle /*memo*/) { return x; });
  real.def_property_readonly("real", [](Number x) { return x; });
  real.def_property_readonly("imag", [](Number /*x*/) { return 0; });
  real.def(
      "to_fraction", [](Number x) { return fraction_of(Rational(known_finite(x))); },
      "Its value as a Fraction. Raises Undefined if it is proved to be none.");
}

void bind_formula(py::module_& module) {
  py::class_<Formula> formula(
      module, "Formula",
      "A comparison that depends on an unknown. Join it with & and |, and deny it with ^ True.");
  const auto define = [&](const std::string& name,
                          Formula (*joined)(const Formula&, const Formula&)) {
    for (const char* prefix : {"__", "__r"}) {
      formula.def((prefix + name + "__").c_str(), [=](const Formula& p, py::handle other) {
        return number_in(other) ? truth_of(joined(p, statement_in(other))) : not_implemented();
      });
    }
  };
  define("and", [](const Formula& p, const Formula& q) { return p && q; });
  define("or", [](const Formula& p, const Formula& q) { return p || q; });
  define("xor", [](const Formula& p, const Formula& q) { return p != q; });
  // Python's own would compare the two objects, and give a bool.
  formula.def("__eq__", [](const Formula& p, py::handle other) {
    return truth_of(Real(p) == finite_part(number_of(other)));
  });
  formula.def("__ne__", [](const Formula& p, py::handle other) {
    return truth_of(Real(p) != finite_part(number_of(other)));
  });
  formula.def("__bool__", [](const Formula& p) { return p.is(true); });
  formula.def("__repr__", [](const Formula& p) { return to_string(Extended{p}); });

  module.def(
      "choose",
      [](py::handle condition, py::handle then, py::handle otherwise) {
        return chosen(statement_in(condition), number_of(then), number_of(otherwise));
      },
      py::arg("condition"), py::arg("then"), py::arg("otherwise"),
      "`then` where the condition is true, and `otherwise` elsewhere. It may depend on unknowns.");
}

}  // namespace

std::optional<Extended> number_in(py::handle object) {
  if (py::isinstance<Extended>(object)) return object.cast<Extended>();
  if (PyFloat_Check(object.ptr())) return from_double(PyFloat_AS_DOUBLE(object.ptr()));
  if (PyLong_Check(object.ptr())) return Extended{whole_of(object)};
  if (py::isinstance<Formula>(object)) return Extended{object.cast<Formula>()};
  if (py::isinstance(object, from_module("numpy", "generic"))) {
    const py::object plain = object.attr("item")();
    if (!py::type::of(plain).is(py::type::of(object))) return number_in(plain);
  }
  if (py::isinstance(object, from_module("decimal", "Decimal")))
    return number_in(from_module("fractions", "Fraction")(object));
  if (!py::isinstance(object, from_module("numbers", "Rational"))) return {};
  return quotient(number_of(object.attr("numerator")), number_of(object.attr("denominator")));
}

Extended number_of(py::handle object) {
  std::optional<Extended> number = number_in(object);
  if (!number)
    throw py::type_error(std::string(py::repr(object)) + " is no int, float, Fraction or Real");
  return *std::move(number);
}

const std::vector<Unary>& unary_functions() {
  static const std::vector<Unary> all{
      {"exp", "e to this power.", exponential},
      {"log", "Its natural logarithm.", logarithm},
      {"sqrt", "Its square root.", [](Number x) { return Extended{sqrt(finite_part(x))}; }},
      {"sin", "Its sine.", [](Number x) { return Extended{sin(finite_part(x))}; }},
      {"cos", "Its cosine.", [](Number x) { return Extended{cos(finite_part(x))}; }},
      {"erf", "Its error function.", [](Number x) { return Extended{erf(x.finite) + x.infinity}; }},
      {"tanh", "Its hyperbolic tangent.",
       [](Number x) {
         return difference({1}, quotient({2}, sum(exponential(product({2}, x)), {1})));
       }},
      {"relu", "Itself or 0, whichever is larger.",
       [](Number x) {
         return Extended{relu(x.finite), relu(x.infinity)};
       }},
      {"floor", "The whole number at or below it.",
       [](Number x) {
         return Extended{floor_behind_a_mask(x.finite), x.infinity};
       }},
      {"rint", "The nearest whole number, and on a tie the even one.",
       [](Number x) {
         return Extended{nearest_even(x.finite), x.infinity};
       }},
      {"fabs", "Its absolute value.", absolute},
      {"conjugate", "Itself.", [](Number x) { return x; }}};
  return all;
}

void bind_real(py::module_& module) {
  py::class_<Extended> real(
      module, "Real",
      "An exact real number, or ±infinity. It mixes with int, Fraction and float, which counts at "
      "its exact binary value. A comparison is right, or raises Undecided.");
  real.def(py::init([](py::handle top, py::handle bottom) {
             return quotient(number_of(top), number_of(bottom));
           }),
           py::arg("value") = 0, py::arg("denominator") = 1);
  real.def_static(
      "pi", [] { return Extended{Real::pi()}; }, "The number π itself, which math.pi is not.");
  define_operators(real);
  define_conversions(real);
  for (const auto& [name, doc, function] : unary_functions()) real.def(name, function, doc);
  from_module("numbers", "Real").attr("register")(real);
  bind_formula(module);
}

}  // namespace lemmacheck::python
