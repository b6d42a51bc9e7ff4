#pragma once

#include <functional>
#include <map>
#include <memory>

#include "lib/number/vector.hpp"

namespace lemmacheck {
namespace detail {

/// What a function gave when it was called on unknowns.
struct Formulas {
  RealVector arguments;
  RealVector results;

  /// The results with x in place of the arguments.
  RealVector at(const RealVector& x) const;
};

/// A function that is called once for each size of its input, and whose formulas then stand for it.
class Tracer {
 public:
  using Function = std::function<RealVector(const RealVector&)>;
  /// With no names, its arguments are called x[0], x[1] and so on.
  Tracer(Function function, std::vector<std::string> names)
      : function_(std::move(function)), names_(std::move(names)) {}

  const Formulas& formulas(std::size_t inputs);

 private:
  Function function_;
  std::vector<std::string> names_;
  std::map<std::size_t, Formulas> traced_;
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
  /// The function gives a Real or a RealVector.
  template <class Function>
    requires(!std::same_as<Function, Map> && std::invocable<const Function&, const Arguments&...>)
  Map(Function function)
      : tracer_(std::make_shared<Tracer>(
            [held = std::move(function)](const RealVector& x) { return call(held, x); },
            argument_names())) {}
  // NOLINTEND(google-explicit-constructor)

  explicit operator bool() const { return tracer_ != nullptr; }
  RealVector operator()(const Arguments&... x) const {
    const RealVector values = joined({as_vector(x)...});
    return formulas(values.size()).at(values);
  }
  const Formulas& formulas(std::size_t inputs = sizeof...(Arguments)) const {
    return tracer_->formulas(inputs);
  }

 private:
  static constexpr bool takes_a_vector = (std::same_as<Arguments, RealVector> && ...);

  static RealVector as_vector(const Real& x) { return {x}; }
  static RealVector as_vector(RealVector x) { return x; }

  static std::vector<std::string> argument_names() {
    if (takes_a_vector) return {};
    if (sizeof...(Arguments) == 1) return {"n"};
    return {"i", "n"};
  }

  static RealVector call(const auto& function, const RealVector& x) {
    if constexpr (takes_a_vector) {
      return as_vector(function(x));
    } else if constexpr (sizeof...(Arguments) == 1) {
      return as_vector(function(x[0]));
    } else {
      return as_vector(function(x[0], x[1]));
    }
  }

  std::shared_ptr<Tracer> tracer_;
};

using LengthMap = Map<Real>;
using PositionMap = Map<Real, Real>;

}  // namespace detail

/// Any function of one position's vector. Its exact result is rounded once.
using VectorMap = detail::Map<RealVector>;

}  // namespace lemmacheck
