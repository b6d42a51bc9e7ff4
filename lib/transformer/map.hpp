#pragma once

#include <functional>
#include <memory>

#include "lib/detail/compiled_once.hpp"
#include "lib/number/vector.hpp"

namespace lemmacheck {
namespace detail {

/// A function that is called once for each size of its input, and whose formulas then stand for it.
class Tracer {
 public:
  LEMMACHECK_COMPILED_ONCE(Tracer);
  Tracer();
  /// Its arguments are the scalars n, or i and n. If there are none, they are x[0], x[1] and so on.
  Tracer(std::function<RealVector(const RealVector&)> function, std::size_t scalars);

  bool has_function() const;
  /// Throws std::invalid_argument if there is no function.
  const Formulas& formulas(std::size_t inputs) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// A part of a model that is given as a C++ function of one vector, of the length n, or of the
/// position i and n. Only its formulas are ever used, so it can be saved, printed and proved. It
/// cannot branch on its arguments but with `choose`, of which only the chosen side needs a value.
template <class... Arguments>
class Map {
 public:
  Map() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  Map(std::nullptr_t) {}
  /// The function gives a Real or a RealVector. An empty std::function or a null pointer is none.
  template <class Function>
    requires(!std::same_as<Function, Map> && std::invocable<const Function&, const Arguments&...>)
  Map(Function function) {
    if constexpr (std::is_pointer_v<Function> || requires { function.operator bool(); }) {
      if (!function) return;
    }
    tracer_ = {[held = std::move(function)](const RealVector& x) { return call(held, x); },
               takes_a_vector ? 0 : sizeof...(Arguments)};
  }
  // NOLINTEND(google-explicit-constructor)

  explicit operator bool() const { return tracer_.has_function(); }
  RealVector operator()(const Arguments&... x) const {
    const RealVector values = joined({as_vector(x)...});
    return formulas(values.size()).at(values);
  }
  const Formulas& formulas(std::size_t inputs = sizeof...(Arguments)) const {
    return tracer_.formulas(inputs);
  }

 private:
  static constexpr bool takes_a_vector = (std::same_as<Arguments, RealVector> && ...);

  static RealVector as_vector(const Real& x) { return {x}; }
  static RealVector as_vector(RealVector x) { return x; }

  static RealVector call(const auto& function, const RealVector& x) {
    if constexpr (takes_a_vector) {
      return as_vector(function(x));
    } else if constexpr (sizeof...(Arguments) == 1) {
      return as_vector(function(x[0]));
    } else {
      return as_vector(function(x[0], x[1]));
    }
  }

  Tracer tracer_;
};

using LengthMap = Map<Real>;
using PositionMap = Map<Real, Real>;

}  // namespace detail

/// Any function of one position's vector. Its exact result is rounded once.
using VectorMap = detail::Map<RealVector>;

}  // namespace lemmacheck
