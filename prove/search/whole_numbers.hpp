#pragma once

#include "prove/search/thorough.hpp"

namespace lemmacheck::detail {

/// Z3 seldom finds whole numbers that meet an equation with products, such as n² − 13·i² = 1. This
/// tries them from the smallest upwards, for about a second. It gives values for up to three whole
/// unknowns of the failure, at which that is true and no hypothesis about them alone is false.
std::optional<smt::Result> small_whole_solution(const Context& context, const Formula& failure);

}  // namespace lemmacheck::detail
