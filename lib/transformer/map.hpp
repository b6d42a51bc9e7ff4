#pragma once

#include <functional>
#include <memory>
#include <string>

#include "lib/detail/compiled_once.hpp"
#include "lib/number/vector.hpp"

namespace lemmacheck {
namespace detail {

/// A function that is called once for each size of its input, and whose formulas then stand for it.
class Tracer {
 public:
  LEMMACHECK_COMPILED_ONCE(Tracer);
  Tracer();
  /// Each letter names a scalar argument. If there are none, the arguments are x[0], x[1] and so
  /// on.
  Tracer(std::function<RealVector(const RealVector&)> function, std::string letters);

  bool has_function() const;
  /// Throws std::invalid_argument if there is no function.
  const Formulas& formulas(std::size_t inputs) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

template <char Letter>
using RealNamed = std::enable_if_t<Letter != 0, Real>;

/// A part of a model that is given as a C++ function of the scalars that the letters name, or of
/// one vector if there are none. Only its formulas are ever used, so it can be saved, printed and
/// proved. It cannot branch on its arguments but with `choose`, of which only the chosen side needs
/// a value.
template <char... Letters>
class Map {
  static constexpr bool takes_a_vector = sizeof...(Letters) == 0;
  template <class Function>
  static constexpr bool is_callable =
      takes_a_vector ? std::invocable<const Function&, const RealVector&>
                     : std::invocable<const Function&, const RealNamed<Letters>&...>;

 public:
  Map() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  Map(std::nullptr_t) {}
  /// The function gives a Real or a RealVector. An empty std::function or a null pointer is none.
  template <class Function>
    requires(!std::same_as<Function, Map> && is_callable<Function>)
  Map(Function function) {
    if constexpr (std::is_pointer_v<Function> || requires { function.operator bool(); }) {
      if (!function) return;
    }
    tracer_ = {[held = std::move(function)](const RealVector& x) { return call(held, x); },
               std::string{Letters...}};
  }
  // NOLINTEND(google-explicit-constructor)

  explicit operator bool() const { return tracer_.has_function(); }
  RealVector operator()(const RealVector& x) const
    requires takes_a_vector
  {
    return formulas(x.size()).at(x);
  }
  RealVector operator()(const RealNamed<Letters>&... x) const
    requires(!takes_a_vector)
  {
    return formulas().at({x...});
  }
  const Formulas& formulas(std::size_t inputs = sizeof...(Letters)) const {
    return tracer_.formulas(inputs);
  }

 private:
  static RealVector as_vector(const Real& x) { return {x}; }
  static RealVector as_vector(RealVector x) { return x; }

  static RealVector call(const auto& function, const RealVector& x) {
    if constexpr (takes_a_vector) {
      return as_vector(function(x));
    } else if constexpr (sizeof...(Letters) == 1) {
      return as_vector(function(x[0]));
    } else {
      return as_vector(function(x[0], x[1]));
    }
  }

  Tracer tracer_;
};

using LengthMap = Map<'n'>;
using PositionMap = Map<'i', 'n'>;
using PairMap = Map<'i', 'j'>;

}  // namespace detail

/// Any function of one position's vector. Its exact result is rounded once.
using VectorMap = detail::Map<>;

}  // namespace lemmacheck
