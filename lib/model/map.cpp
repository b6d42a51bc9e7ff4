#include "lib/model/map.hpp"

#include <map>

#include <fmt/format.h>

#include "lib/number/detail/substitution.hpp"

namespace lemmacheck::detail {

struct Tracer::State {
  std::function<RealVector(const RealVector&)> function;
  std::size_t scalars;
  std::map<std::size_t, Formulas> traced{};
};

LEMMACHECK_COMPILE_HERE(Tracer);
Tracer::Tracer() = default;
Tracer::Tracer(std::function<RealVector(const RealVector&)> function, std::size_t scalars)
    : state_(std::make_shared<State>(State{std::move(function), scalars})) {}

bool Tracer::has_function() const { return state_ != nullptr; }

const Formulas& Tracer::formulas(std::size_t inputs) const {
  auto& [function, scalars, traced] = *state_;
  if (const auto earlier = traced.find(inputs); earlier != traced.end()) return earlier->second;
  RealVector arguments;
  for (std::size_t k = 0; k < inputs; ++k) {
    const char* scalar = k + 1 == scalars ? "n" : "i";
    arguments.push_back(new_argument(scalars == 0 ? fmt::format("x[{}]", k) : scalar));
  }
  const Tracing while_it_runs;
  RealVector results = function(arguments);
  return traced[inputs] = {std::move(arguments), std::move(results)};
}

RealVector Formulas::at(const RealVector& x) const {
  Substitution at_x(arguments, x);
  RealVector values;
  values.reserve(results.size());
  for (const Real& result : results) values.push_back(at_x(result));
  return values;
}

}  // namespace lemmacheck::detail
