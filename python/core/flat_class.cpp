// The elements of a tensor, and the operations of an arithmetic on them.

#include <algorithm>
#include <array>
#include <span>

#include "lib/detail/run_context.hpp"
#include "lib/number/formula/node.hpp"
#include "python/core/bindings.hpp"
#include "python/core/rows.hpp"
#include "python/core/stored.hpp"

namespace lemmacheck::python {
namespace {

template <class T>
using Dense = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
std::span<const T> items_of(const Dense<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

// The function of each element, and of those at the same index in the others.
template <class... Others>
Flat each(const auto& function, const Flat& x, const Others&... others) {
  Flat result;
  result.reserve(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    detail::allow_interruption();
    result.push_back(function(x[i], others.at(i)...));
  }
  return result;
}

constexpr const char* too_large = "a number is too large for the bounds on rounding errors";

Formula is_set(const Extended& x) { return !is_equal(x, {0}); }

// A proof may not ask for the name of an unknown precision.
std::string name_in_messages(const NumberSystem& numbers) {
  return numbers.is_fixed() && !detail::is_concrete(numbers.bits()) ? "F_s" : numbers.name();
}

void define_storage(py::class_<Flat>& flat) {
  flat.def(py::init([](const py::list& objects) {
    Flat x;
    for (const py::handle object : objects) x.push_back(number_of(object));
    return x;
  }));
  flat.def_static("of_doubles", [](const Dense<double>& doubles) {
    Flat x;
    std::ranges::transform(items_of(doubles), std::back_inserter(x), from_double);
    return x;
  });
  flat.def_static("unwritten", [](std::size_t size) { return Flat(size, Extended::unwritten()); });
  flat.def_static("of_formulas", from_formulas);
  flat.def("formulas", formulas_of);
  flat.def_static("joined", [](const std::vector<const Flat*>& parts) {
    Flat all;
    for (const Flat* part : parts) all.insert(all.end(), part->begin(), part->end());
    return all;
  });
  flat.def("__len__", [](const Flat& x) { return x.size(); });
  flat.def("take", [](const Flat& x, const Dense<std::size_t>& indices) {
    Flat taken;
    taken.reserve(items_of(indices).size());
    for (const std::size_t i : items_of(indices)) taken.push_back(x.at(i));
    return taken;
  });
  flat.def("put", [](Flat& x, const Dense<std::size_t>& indices, const Flat& values) {
    for (std::size_t k = 0; const std::size_t i : items_of(indices)) x.at(i) = values.at(k++);
  });
  flat.def("is_known", [](const Flat& x) { return std::ranges::all_of(x, &Extended::is_known); });
  flat.def("has_an_integer", [](const Flat& x) {
    return std::ranges::any_of(x, detail::is_surely_whole, &Extended::finite);
  });
  flat.def("is_literally", [](const Flat& x, double number) {
    Dense<bool> truths(std::ssize(x));
    std::ranges::transform(x, truths.mutable_data(),
                           [wanted = from_double(number)](const Extended& y) {
                             return detail::is_same_formula(y.finite, wanted.finite) &&
                                    detail::is_same_formula(y.infinity, wanted.infinity);
                           });
    return truths;
  });
  flat.def("is_finite_at", [](const Flat& x, const Dense<std::size_t>& indices) {
    return std::ranges::all_of(items_of(indices),
                               [&](std::size_t i) { return x.at(i).is_literally_finite(); });
  });
  flat.def("reals", [](const Flat& x) { return std::vector<Extended>(x); });
  flat.def("doubles", [](const Flat& x) {
    Dense<double> doubles(std::ssize(x));
    std::ranges::transform(x, doubles.mutable_data(), to_double);
    return doubles;
  });
}

void define_functions(py::class_<Flat>& flat) {
  using Number = const Extended&;
  for (const Unary& unary : unary_functions())
    flat.def(unary.name, [function = unary.function](const Flat& x) { return each(function, x); });
  const std::vector<std::pair<const char*, Extended (*)(Number, Number)>> binary{
      {"add", sum},
      {"subtract", difference},
      {"multiply", product},
      {"divide", quotient},
      {"floor_divide", floor_quotient},
      {"power", power},
      {"at_most", [](Number x, Number y) { return Extended{is_at_most(x, y)}; }},
      {"equal", [](Number x, Number y) { return Extended{is_equal(x, y)}; }},
      {"both", [](Number x, Number y) { return Extended{is_set(x) && is_set(y)}; }}};
  for (const auto& entry : binary)
    flat.def(entry.first, [function = entry.second](const Flat& x, const Flat& y) {
      return each(function, x, y);
    });
  flat.def("negation",
           [](const Flat& x) { return each([](Number p) { return Extended{!is_set(p)}; }, x); });
  flat.def("choose", [](const Flat& conditions, const Flat& then, const Flat& otherwise) {
    return each([](Number p, Number x, Number y) { return chosen(is_set(p), x, y); }, conditions,
                then, otherwise);
  });
  flat.def("largest", largest_of_rows);
  flat.def("require_written", [](const Flat& x) { std::ranges::for_each(x, require_written); });
  flat.def("require_indices", [](const Flat& x, std::size_t size) {
    detail::require({are_within(finite_parts(x), 0, Real(size) - 1), "an index is out of range"});
  });
  flat.def("require_no_tie", [](const Flat& is_tied) {
    detail::require({are_within(finite_parts(is_tied), 0, 0),
                     "two elements tie, and PyTorch may give the index of either"});
  });
  flat.def("require_length", [](const Flat& x, double most) {
    Real squares;
    for (const Extended& each : x) squares += each.finite * each.finite;
    const Rational limit = detail::exactly(most);
    detail::require({squares <= limit * limit, too_large});
  });
  flat.def("require_each_within", [](const Flat& x, double most) {
    const Rational limit = detail::exactly(most) * detail::exactly(most);
    for (const Extended& each : x) detail::require({each.finite * each.finite <= limit, too_large});
  });
  flat.def("require_integers", [](const Flat& x, std::int64_t least, std::int64_t most) {
    detail::require({are_within(finite_parts(x), least, most), "an integer overflows its dtype"});
  });
}

}  // namespace

void bind_flat(py::module_& module) {
  py::class_<Flat> flat(module, "Flat");
  define_storage(flat);
  define_functions(flat);
}

void bind_arithmetic(py::module_& module) {
  using Numbers = const NumberSystem&;
  py::class_<NumberSystem>(module, "Arithmetic")
      .def(py::init(&NumberSystem::named))
      .def_property_readonly("name", name_in_messages)
      .def_property_readonly("is_fixed", &NumberSystem::is_fixed)
      .def_property_readonly("is_float", &NumberSystem::is_float)
      .def_property_readonly("is_real", &NumberSystem::is_real)
      .def("largest",
           [](Numbers numbers) {
             return Extended{numbers.is_float() ? numbers.float_format().largest()
                                                : numbers.largest()};
           })
      .def("round", rounded_each)
      .def("round_known",
           [](Numbers numbers, const Flat& x) {
             const auto if_known = [&](const Extended& y) {
               return y.is_known() ? Extended{numbers.nearest(y.finite), y.infinity} : y;
             };
             return each(if_known, x);
           })
      .def("softmax", softmax_rows)
      .def("gelu", gelu_of_each)
      .def("affine",
           [](Numbers numbers, const Flat& x, const Flat& w, const Flat& bias,
              std::array<std::size_t, 4> shape) {
             return affine_rows(numbers, x, w, bias, {shape[0], shape[1], shape[2], shape[3]});
           })
      .def("attention",
           [](Numbers numbers, const Flat& queries, const Flat& keys, const Flat& values,
              py::handle temperature, const Dense<std::size_t>& seen,
              std::array<std::size_t, 4> shape) {
             return attention_rows(
                 numbers,
                 {queries, keys, values, finite_part(number_of(temperature)), items_of(seen)},
                 {shape[0], shape[1], shape[2], shape[3]});
           })
      .def("normalised", [](Numbers numbers, const Flat& x, std::size_t size, bool centres,
                            py::handle epsilon, const Flat& gain, const Flat& bias) {
        const Norm norm{centres ? Norm::layer : Norm::rms, finite_part(number_of(epsilon)),
                        finite_parts(gain), finite_parts(bias)};
        return normalised_rows(numbers, x, size, norm);
      });
}

}  // namespace lemmacheck::python
