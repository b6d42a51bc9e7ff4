#pragma once

#include <map>

#include <lemmacheck.hpp>

#include "prove/kernel/context.hpp"

// What the kernel's soundness properties have in common. They draw names, so that a counterexample
// reads as a description.

namespace lemmacheck::test {

using At = const Real&;
using Name = const std::string&;

template <class T>
std::vector<std::string> names_of(const std::map<std::string, T>& choices) {
  std::vector<std::string> names;
  for (const auto& choice : choices) names.push_back(choice.first);
  return names;
}

inline Spec soundness(const char* id, const char* statement, Spec spec) {
  spec.skip = detail::without_z3() + detail::without_flint();
  return Topic{}.library(id, statement, spec);
}

/// "exact", "real", "F_2", or "F_1 and above".
inline std::shared_ptr<detail::Context> context_in(Name arithmetic) {
  const std::string least = arithmetic.substr(0, arithmetic.find(' '));
  return detail::Context::create(NumberSystem::named(least),
                                 {.is_every_precision = least != arithmetic});
}

/// The arithmetics of the concrete runs that a context is compared with.
inline std::vector<NumberSystem> arithmetics_of(const detail::Context& context) {
  if (detail::is_concrete(context.bits())) return {context.numbers()};
  return {context.numbers(), NumberSystem::fixed(context.numbers().precision() + 1)};
}

/// Values for the unknowns of a context.
struct Assignment {
  Assignment(const detail::Context& context, const NumberSystem& numbers) {
    if (!detail::is_concrete(context.bits())) *this = with(context.bits(), numbers.bits());
  }
  Assignment with(At unknown, At value) const {
    Assignment more = *this;
    more.unknowns.push_back(unknown);
    more.values.push_back(value);
    return more;
  }

  RealVector unknowns, values;
};

/// Irrationals are compared to 100 bits, since their formulas may differ.
inline void expect_same_number(const Where& where, At actual, At expected) {
  const bool are_fractions = actual.fraction() != nullptr && expected.fraction() != nullptr;
  expect_near(where, actual, expected, are_fractions ? 0 : Rational::power_of_two(-100));
}

}  // namespace lemmacheck::test
