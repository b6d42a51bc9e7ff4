#pragma once

#include <any>
#include <functional>
#include <span>
#include <tuple>
#include <vector>

#include "prove/any_word.hpp"

// Calling a body or a generator on the values of a case. If its parameters do not fit them, the
// compiler's first error says why, and what to write instead.

namespace lemmacheck::detail {

/// The values of one case, with their types erased so that the harness compiles once.
using Values = std::vector<std::any>;
using Earlier = std::span<const std::any>;

template <class Result, class... Parameters>
std::type_identity<std::tuple<Parameters...>> parameters_of(
    const std::function<Result(Parameters...)>&);

/// It names the type of each parameter, and has no `auto` among them.
template <class Function>
concept HasSignature = requires(const Function& f) { std::function(f); };

template <HasSignature Function>
using ParametersOf =
    typename decltype(parameters_of(std::function(std::declval<const Function&>())))::type;

/// A value is converted only where nothing is lost, so that one body can take numbers or unknowns.
template <class Parameter, class Value>
constexpr bool is_taken_as =
    std::is_same_v<Parameter, Value> ||
    (std::is_convertible_v<Value, Parameter> &&
     (std::is_same_v<Parameter, NumberSystem> || std::is_same_v<Parameter, Real> ||
      std::is_same_v<Parameter, RealVector> || std::is_same_v<Parameter, AnyWord>));

/// The compiler shows both types beside the message.
template <class Parameter, class Value>
constexpr bool parameter_fits() {
  using Type = std::remove_cvref_t<Parameter>;
  constexpr bool is_read_only =
      !std::is_reference_v<Parameter> || std::is_same_v<Parameter, const Type&>;
  static_assert(is_read_only,
                "a parameter lacks its const: a case cannot be changed, so write const Word& or "
                "Word, and not Word&");
  static_assert(is_taken_as<Type, Value>,
                "a parameter has another type than the value that its generator gives: change one "
                "of them, and keep the order in which the values are drawn. gen::natural gives a "
                "std::size_t, gen::integer an int, gen::number a Rational, and the arithmetic is a "
                "NumberSystem");
  return is_read_only && is_taken_as<Type, Value>;
}

template <class Function, class Tuple, std::size_t... I>
constexpr bool takes(std::index_sequence<I...> /*indices*/) {
  return requires(const Function& f, const std::tuple_element_t<I, Tuple>&... values) {
    f(values...);
  };
}

/// Whether the function can be called on the values with these indices.
template <class Function, class Tuple, std::size_t... I>
constexpr bool parameters_fit(std::index_sequence<I...> indices) {
  if constexpr (!HasSignature<Function>) {
    static_assert(takes<Function, Tuple>(indices),
                  "the function must take the values in the order in which they are drawn, each by "
                  "value or by const reference: look for a missing const, parameter or value");
    return takes<Function, Tuple>(indices);
  } else if constexpr (std::tuple_size_v<ParametersOf<Function>> != sizeof...(I)) {
    static_assert(!HasSignature<Function>,
                  "the number of parameters is wrong: a body takes one for each value of the case, "
                  "the arithmetic included, and a generator takes only values that come before it");
    return false;
  } else {
    return (parameter_fits<std::tuple_element_t<I, ParametersOf<Function>>,
                           std::tuple_element_t<I, Tuple>>() &&
            ...);
  }
}

/// How many of the first values a generator takes. If no number will do, it is all of them.
template <class Function, class Tuple, std::size_t Count = 0>
constexpr std::size_t count_parameters() {
  if constexpr (HasSignature<Function>)
    return std::min(std::tuple_size_v<ParametersOf<Function>>, std::tuple_size_v<Tuple>);
  else if constexpr (Count == std::tuple_size_v<Tuple>)
    return std::tuple_size_v<Tuple>;
  else if constexpr (takes<Function, Tuple>(std::make_index_sequence<Count>()))
    return Count;
  else
    return count_parameters<Function, Tuple, Count + 1>();
}

/// Calls `function` on the first values of a case, whose types are T….
template <class... T, class Function, std::size_t... I>
decltype(auto) call_on(const Function& function, [[maybe_unused]] Earlier values,
                       std::index_sequence<I...> /*indices*/) {
  using Tuple = std::tuple<T...>;
  if constexpr (parameters_fit<Function, Tuple>(std::index_sequence<I...>()))
    return function(std::any_cast<const std::tuple_element_t<I, Tuple>&>(values[I])...);
}

}  // namespace lemmacheck::detail
