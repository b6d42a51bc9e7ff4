// Lemma B.8 for all inputs, by Z3: over the rationals, and in F_s for every s at once.

#include "properties/xu_sato/cases.hpp"
#include "properties/xu_sato/ramp.hpp"

namespace lemmacheck::xu_sato {
namespace {

// (12), for f(x) = `symbol`.
Formula is_one_sided(const RealVector& z, Symbol symbol, const Rational& delta) {
  Formula all = true;
  for (Symbol c = 0; c < z.size(); ++c)
    all = all && (c == symbol ? z[c] >= 1 - delta : z[c] <= delta);
  return all;
}

Formula is_two_sided(const RealVector& z, Symbol symbol, const Rational& delta) {
  return is_one_sided(z, symbol, delta) && are_within(z, -delta, 1 + delta);
}

auto gate_inputs(const Solver& solver, std::size_t least_symbols = 1) {
  return proved_in(solver)
      .with("n", gen::every_natural(least_symbols, 4))
      .with("f(x)", [](const Solver&, std::size_t n) { return gen::every_natural(0, n - 1); })
      .with_unknowns("z", [](const Solver&, std::size_t n) { return n; })
      .with_unknowns("t");
}

void check_repaired_gate(const NumberSystem& numbers, std::size_t n, Symbol symbol,
                         const RealVector& z, const RealVector& t) {
  const GateStream stream{n, 0};
  RC_PRE(t[0] == 0 || is_one_sided(z, symbol, {1, 3}));
  check_gate(numbers, "Eq. 24", gate_in_place(stream.layout, stream.z, stream.t[0]), z, t[0],
             one_hot(symbol, n));
}

const Claim full_gate_proof{
    lemma_b8.repaired(
        "gate.full_all_reals", {24},
        "The repaired gate is right for all real z that meet (12) with δ = 1/3, and for "
        "any z at t = 0.",
        {.domain = "|Σ| from 1 to 4, with every f(x)"}),
    gate_inputs(Solver()), check_repaired_gate};

const Claim gate_needs_two_bits{
    lemma_b8.repaired("gate.one_bit_refuted", {24}, "The repaired gate is right at s = 1 too.",
                      {.fails_at = {"Eq. 24", "z"},
                       .control = "gate.every_precision",
                       .domain = "z and t symbolic; |Σ| from 2 to 4"}),
    gate_inputs(Solver(NumberSystem::fixed(1)), 2), check_repaired_gate};

const Claim printed_gate_in_every_precision{
    lemma_b8.printed(
        "gate.printed_every_precision_refuted", {30},
        "For every s ≥ 3 and M = 2, the printed gate is right for all z within δ = 1/4.",
        {.fails_at = {"Eq. 30", "z"},
         .control = "gate.every_precision",
         .domain = "s, z and t symbolic; |Σ| from 2 to 4"}),
    gate_inputs(Solver::every_precision(3), 2),  // from s = 3, nothing saturates
    [](const NumberSystem& numbers, std::size_t n, Symbol symbol, const RealVector& z,
       const RealVector& t) {
      RC_PRE(t[0] == 1 && is_two_sided(z, symbol, {1, 4}));
      check_gate(numbers, "Eq. 30", printed_gate(n, 0, 2), z, t[0], one_hot(symbol, n));
    }};

const Claim biases_proof{
    lemma_b8.repaired("gate.biases_all_reals", {24},
                      "(30) with the new biases is right for all real z within δ = 1/4 of e(f(x)).",
                      {.domain = "|Σ| from 1 to 4, with every f(x), and M = 2, 9/4 and 1000"}),
    gate_inputs(Solver()).with("M", Vector{2, {9, 4}, 1000}),
    [](const NumberSystem& numbers, std::size_t n, Symbol symbol, const RealVector& z,
       const RealVector& t, const Rational& m) {
      const GateStream stream{n, 0};
      RC_PRE(is_two_sided(z, symbol, {1, 4}));
      check_gate(numbers, "Eq. 24", ramp_gate_in_place(stream.layout, stream.z, stream.t[0], {m}),
                 z, t[0], one_hot(symbol, n));
    }};

const Claim printed_gate_model{
    lemma_b8.printed("gate.printed_weights_solver_refuted", {30},
                     "At t = 1, the printed gate is right for all real z within δ = 1/4.",
                     {.fails_at = {"Eq. 30", "z"},
                      .control = "gate.biases_all_reals",
                      .domain = "|Σ| = 2, f(x) = 0 and M = 1000"}),
    proved_in(Solver()).with("M", Vector{1000}).with_unknowns("(z, t)", 3),
    [](const NumberSystem& numbers, const Rational& m, const RealVector& state) {
      const RealVector z{state[0], state[1]};
      RC_PRE(state[2] == 1 && is_two_sided(z, 0, {1, 4}));
      check_gate(numbers, "Eq. 30", printed_gate(2, 0, m), z, state[2], one_hot(0, 2));
    }};

// z = ReLU(u) − ReLU(−u) = u, so this one network gives every output that any approximator could.
void check_both_layers(const NumberSystem& numbers, std::size_t n, Symbol symbol,
                       const RealVector& u, const RealVector& t) {
  const GatedFunction layers =
      gated_function({block_matrix({{identity(n)}, {-identity(n)}}), zeros(2 * n),
                      block_matrix({{identity(n), -identity(n)}})});
  RC_PRE(is_one_sided(u, symbol, {1, 3}));
  check_layers(numbers, layers.first, layers.second, u, u, t[0], one_hot(symbol, n));
}

const Claim composition_proof{
    lemma_b8.repaired(
        "gate.two_layers_all_reals", {24},
        "Both repaired layers give (t·e(f(x)), u, t) for every real z = FF_f(u) within δ = 1/3.",
        {.domain = "|Σ| from 1 to 4, with every f(x), and a network that can output any z"}),
    gate_inputs(Solver()), check_both_layers};

const Claim composition_in_every_precision{
    lemma_b8.repaired("gate.two_layers_every_precision", {24},
                      "For every s ≥ 2, both repaired layers give (t·e(f(x)), u, t) for every z = "
                      "FF_f(u) within δ = 1/3.",
                      {.domain = "s, z and t symbolic; |Σ| from 1 to 4, with every f(x), and a "
                                 "network that can output any z"}),
    gate_inputs(Solver::every_precision(2)), check_both_layers};

}  // namespace
}  // namespace lemmacheck::xu_sato
