#pragma once

#include "properties/paper/notation.hpp"

// The weights of Lemma B.8, entry for entry. They act on (z, u, t), of sizes n, L and 1.

namespace lemmacheck::paper {

using detail::ramp_gate_in_place;

/// (26). Its second block column of W2 is printed as a bare 0, and has L columns.
inline FeedForward printed_first_layer(const FeedForward& f) {
  const std::size_t n = f.outputs();
  const std::size_t l = f.inputs();
  const std::size_t w = f.units();
  // clang-format off
  return {block_matrix({{zero(w, n), f.w1,        zero(w, 1)},
                        {zero(l, n), identity(l), zero(l, 1)}}),
          concatenate({f.bias, zeros(l)}),
          block_matrix({{f.w2,       zero(n, l)},
                        {zero(l, w), zero(l, l)},
                        {zero(1, w), zero(1, l)}})};
  // clang-format on
}

/// (30).
inline FeedForward printed_gate(std::size_t n, std::size_t l, const Rational& m) {
  const Matrix i = identity(n);
  // clang-format off
  return {block_matrix({{2 * i, zero(n, l), m * ones(n)},
                        {2 * i, zero(n, l), m * ones(n)},
                        {    i, zero(n, l), zero(n, 1)},
                        {   -i, zero(n, l), zero(n, 1)}}),
          concatenate({filled(n, -m), filled(n, 1 - m), zeros(n), zeros(n)}),
          block_matrix({{i,          -i,         -i,         i},
                        {zero(l, n), zero(l, n), zero(l, n), zero(l, n)},
                        {zero(1, n), zero(1, n), zero(1, n), zero(1, n)}})};
  // clang-format on
}

/// The blocks of (z, u, t).
struct GateStream {
  Layout layout;
  Block z;
  Block u;
  Block t;

  GateStream(std::size_t n, std::size_t l)
      : z(layout.add("z", n)), u(layout.add("u", l)), t(layout.add("t", 1)) {}
};

}  // namespace lemmacheck::paper
