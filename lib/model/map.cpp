#include "lib/model/map.hpp"

#include <fmt/format.h>

#include "lib/number/detail/substitution.hpp"

namespace lemmacheck::detail {

const Formulas& Tracer::formulas(std::size_t inputs) {
  if (const auto earlier = traced_.find(inputs); earlier != traced_.end()) return earlier->second;
  RealVector arguments;
  for (std::size_t k = 0; k < inputs; ++k)
    arguments.push_back(new_argument(names_.empty() ? fmt::format("x[{}]", k) : names_.at(k)));
  RealVector results = function_(arguments);
  return traced_[inputs] = {std::move(arguments), std::move(results)};
}

RealVector Formulas::at(const RealVector& x) const {
  Substitution at_x(arguments, x);
  RealVector values;
  values.reserve(results.size());
  for (const Real& result : results) values.push_back(at_x(result));
  return values;
}

}  // namespace lemmacheck::detail
