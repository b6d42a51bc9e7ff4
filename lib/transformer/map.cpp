#include "lib/transformer/map.hpp"

#include <map>

#include <fmt/format.h>

#include "lib/detail/refuse.hpp"
#include "lib/number/formula/substitution.hpp"

namespace lemmacheck::detail {

struct Tracer::State {
  std::function<RealVector(const RealVector&)> function;
  std::string letters;
  std::map<std::size_t, Formulas> by_size{};
};

LEMMACHECK_COMPILE_HERE(Tracer);
Tracer::Tracer() = default;
Tracer::Tracer(std::function<RealVector(const RealVector&)> function, std::string letters)
    : state_(std::make_shared<State>(State{std::move(function), std::move(letters)})) {}

bool Tracer::has_function() const { return state_ != nullptr; }

const Formulas& Tracer::formulas(std::size_t inputs) const {
  if (!has_function()) refuse("a map with no function cannot be called");
  auto& [function, letters, by_size] = *state_;
  if (const auto earlier = by_size.find(inputs); earlier != by_size.end()) return earlier->second;
  RealVector arguments;
  for (std::size_t k = 0; k < inputs; ++k)
    arguments.push_back(
        new_argument(letters.empty() ? fmt::format("x[{}]", k) : letters.substr(k, 1)));
  return by_size[inputs] = traced(std::move(arguments), function);
}

}  // namespace lemmacheck::detail
