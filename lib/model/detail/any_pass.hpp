#pragma once

#include <variant>

#include "lib/model/detail/forward_pass.hpp"
#include "lib/number/detail/machine_fixed_point.hpp"
#include "lib/number/number_system.hpp"

namespace lemmacheck::detail {

using AnyPass =
    std::variant<ForwardPass<Exact, Engine::reference>, ForwardPass<Exact, Engine::fast>,
                 ForwardPass<FixedPoint, Engine::reference>, ForwardPass<FixedPoint, Engine::fast>,
                 ForwardPass<MachineFixedPoint, Engine::fast>>;

/// The forward pass for an arithmetic and an engine that are chosen at run time.
inline AnyPass load(const Transformer& model, const NumberSystem& numbers, Engine engine) {
  validate(model);
  const auto in = [&]<class A>(const A& a) -> AnyPass {
    if (engine == Engine::fast) return ForwardPass<A, Engine::fast>(model, a);
    return ForwardPass<A, Engine::reference>(model, a);
  };
  if (numbers.is_exact()) return in(Exact{});
  if (engine == Engine::fast && numbers.precision() <= MachineFixedPoint::max_precision) {
    return ForwardPass<MachineFixedPoint, Engine::fast>(model,
                                                        MachineFixedPoint(numbers.fixed_point()));
  }
  return in(numbers.fixed_point());
}

}  // namespace lemmacheck::detail
