// Lemma B.10. Two hidden units compute AND and OR of any fan-in at constant precision, and MAJORITY
// with log n bits, on the input (x_1, 1, x_2, 1, …). The paper prints no weights, so these are a
// reading. In our model of Theorem 3.6 they give Theorem 3.10 and the lower bound of Theorem 3.12.

#include "properties/xu_sato/cases.hpp"

namespace lemmacheck::xu_sato {
namespace {

// step(Σ_i (on_x·x_i + on_one) + bias), where step(a) = ReLU(a) − ReLU(a − 1).
struct Row {
  int on_x, on_one, bias;
};

Row row_of(Family family) {
  if (family == Family::logical_and) return {1, -1, 1};
  return family == Family::logical_or ? Row{1, 0, 0} : Row{2, -1, 0};
}

// The two units. They weigh each argument's two coordinates by `first` and `second`.
FeedForward two_units(std::size_t n, int first, int second, int bias) {
  const Vector row = concatenate(std::vector<Vector>(n, {first, second}));
  return {Matrix::of({row, row}), Vector{bias, bias - 1}, Matrix::of({{1, -1}})};
}

auto check_wide_gate(Family family) {
  return [=](std::size_t n, const Word& x, const NumberSystem& numbers) {
    RC_PRE(is_word(x, 2, n));
    const auto [on_x, on_one, bias] = row_of(family);
    expect_equal(
        {"Lemma B.10"},
        evaluate(two_units(n, on_x, on_one, bias), interleave({x.begin(), x.end()}, 1), numbers),
        Vector{evaluate(function_of(family), x, 2)});
  };
}

auto every_input() {
  return for_all("n", gen::every_natural(1, 12)).with("x", [](std::size_t n) {
    return all_words(2, n);
  });
}

// ⌈log2 n⌉ + 1, and F_s must hold the weight 2.
int majority_bits(std::size_t n) { return std::max(2, ceil_log2(n) + 1); }

const Claim conjunction{
    lemma_b10.reading("wide_gates.and",
                      "AND is step(⟨(1, −1, …), input⟩ + 1), although the fold saturates.",
                      {.domain = "all inputs of up to 12 bits, at s = 1 and 2"}),
    every_input().in_fixed_point(1, 2), check_wide_gate(Family::logical_and)};

const Claim disjunction{
    lemma_b10.reading("wide_gates.or",
                      "OR is step(⟨(1, 0, …), input⟩), although the fold saturates.",
                      {.domain = "all inputs of up to 12 bits, at s = 1 and 2"}),
    every_input().in_fixed_point(1, 2), check_wide_gate(Family::logical_or)};

const Claim majority{
    lemma_b10.reading("wide_gates.majority",
                      "MAJORITY is step(⟨(2, −1, …), input⟩), at s = max(2, ⌈log2 n⌉ + 1).",
                      {.domain = "all inputs of up to 12 bits"}),
    every_input().in_fixed_point(majority_bits, 0), check_wide_gate(Family::majority)};

// The same units on one-hot arguments (1 − x_i, x_i), whose sum is the constant 1. They give e(y).
FeedForward approximator(const Operation& f) {
  const auto family = std::get<Family>(f.function.rule);
  if (family == Family::logical_not) return lookup_table(f);
  const auto [on_x, on_one, bias] = row_of(family);
  FeedForward network = two_units(f.arity, on_one, on_x + on_one, bias);
  network.w2 = Matrix::of({{-1, 1}, {1, -1}});
  network.add_unit({}, 1, {{0, 1}});
  return network;
}

gen::GraphOptions circuits(std::size_t max_fan_in, bool with_majority = false) {
  gen::GraphOptions options{.alphabet = {2, 2},
                            .inputs = {1, 12},
                            .nodes = {2, 40},
                            .outputs = {1, 1},
                            .max_arity = max_fan_in,
                            .max_rows = SIZE_MAX};
  options.functions = {function_of(Family::logical_not), function_of(Family::logical_and),
                       function_of(Family::logical_or)};
  if (with_majority) options.functions.push_back(function_of(Family::majority));
  return options;
}

void check_decides(const Computation& c, const NumberSystem& numbers) {
  RC_PRE(gen::admits(circuits(24, true), c.graph));
  std::size_t size = c.graph.size();
  for (const Gate& gate : c.graph.gates) size += gate.arguments.size();
  for (const Latent kind : {Latent::looped, Latent::coconut}) {
    const LatentProgram program = compile_latent(c.graph, kind, {.approximator = approximator});
    expect_at_most({"width"}, program.model.width(), 4 * size + 3);
    expect_at_most({"iterations"}, program.passes, std::max<std::size_t>(depth(c.graph), 1));
    expect_equal({"answer"}, run(program, c.input, numbers), evaluate(c.graph, c.input));
  }
}

const Claim constant_precision{
    theorem_3_10.repaired(
        "latent.boolean_circuits",
        "At s = 2 and width 4·(nodes + edges) + 3, depth(C) loops or thoughts decide a circuit."),
    computations(circuits(2)).in_fixed_point(2, 2), check_decides};

const Spec very_wide{.covers = {{"graph fan-in: 17-32", 10}}};

const Claim lower_bound_ac{
    theorem_3_12.repaired(
        "wide_gates.ac_circuits",
        "At s = 2, depth(C) loops or thoughts decide a circuit of wide AND and OR gates.",
        very_wide),
    computations(circuits(24)).in_fixed_point(2, 2), check_decides};

const Claim lower_bound_tc{
    theorem_3_12.repaired("wide_gates.tc_circuits",
                          "With MAJORITY gates too, they do so at s = ⌈log2 fan-in⌉ + 1.",
                          very_wide),
    computations(circuits(24, true))
        .in_fixed_point([](const Computation& c) { return majority_bits(max_fan_in(c.graph)); }, 0),
    check_decides};

}  // namespace
}  // namespace lemmacheck::xu_sato
