#pragma once

#include "properties/latent/printed_model.hpp"
#include "properties/paper/specs.hpp"

// Claims about one line of Theorem 3.6, each from the state that the line before it states. They
// run in exact arithmetic unless the fault is one of rounding, so they do not rest on our F_s.

namespace lemmacheck::paper {

using Check = std::function<void(const PrintedModel&, const NumberSystem&)>;

inline auto small_graphs() {
  return for_all("graph", gen::computation({.alphabet = {1, 4}, .nodes = {1, 12}, .max_rows = 27}));
}
inline auto exact_cases() {
  return small_graphs().in_exact_arithmetic().with("distortion", gen::distortion());
}

inline Claim line(const Spec& spec, const Check& check) {
  return {spec, exact_cases(),
          [=](const Computation& c, const NumberSystem& numbers, const Distortion& distortion) {
            check({c, numbers, distortion}, numbers);
          }};
}

}  // namespace lemmacheck::paper
