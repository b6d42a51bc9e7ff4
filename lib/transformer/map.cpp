#include "lib/transformer/map.hpp"

#include <map>

#include <fmt/format.h>

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/substitution.hpp"

namespace lemmacheck::detail {

struct Tracer::State {
  std::function<RealVector(const RealVector&)> function;
  std::size_t scalars;
  std::map<std::size_t, Formulas> by_size{};
};

LEMMACHECK_COMPILE_HERE(Tracer);
Tracer::Tracer() = default;
Tracer::Tracer(std::function<RealVector(const RealVector&)> function, std::size_t scalars)
    : state_(std::make_shared<State>(State{std::move(function), scalars})) {}

bool Tracer::has_function() const { return state_ != nullptr; }

const Formulas& Tracer::formulas(std::size_t inputs) const {
  if (!has_function()) refuse("a map with no function cannot be called");
  auto& [function, scalars, by_size] = *state_;
  if (const auto earlier = by_size.find(inputs); earlier != by_size.end()) return earlier->second;
  RealVector arguments;
  for (std::size_t k = 0; k < inputs; ++k) {
    const char* scalar = k + 1 == scalars ? "n" : "i";
    arguments.push_back(new_argument(scalars == 0 ? fmt::format("x[{}]", k) : scalar));
  }
  return by_size[inputs] = traced(std::move(arguments), function);
}

}  // namespace lemmacheck::detail
