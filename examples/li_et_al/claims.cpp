// Theorem 3.3 of Li, Liu, Zhou and Ma, "Chain of Thought Empowers Transformers to Solve Inherently
// Serial Problems" (arXiv 2402.12875).

#include "construction.hpp"

namespace li_et_al {
namespace {

// Lemma E.3 has codes of s bits, but the theorem uses it on codes of k bits at a constant s.
// Long codes are hardest to tell apart when they differ in one bit. Bit k stands for none.
const Claim retrieval{
    {.id = "li.retrieval",
     .refs = {"Lemma E.3"},
     .subject = Subject::reading,
     .statement = "At s = 2 to 4, [exp⟨q_i, k_j⟩] is 1[i = j] for codes of any length k."},
    for_all("k", gen::integer(1, 62))
        .with("i", [](int k) { return gen::natural(0, (std::size_t{1} << k) - 1); })
        .with("j",
              [](int k, std::size_t i) {
                const std::size_t codes = std::size_t{1} << k;
                const auto flip = [=](int bit) { return (i ^ (std::size_t{1} << bit)) % codes; };
                return rc::gen::oneOf(rc::gen::map(gen::integer(0, k), flip),
                                      gen::natural(0, codes - 1));
              })
        .in_fixed_point(2, 4),
    [](int k, std::size_t i, std::size_t j, const NumberSystem& numbers) {
      const FixedPoint& f = numbers.fixed_point();
      const Rational score = inner_product(interleave(sbin(k, i), 1),
                                           f.largest() * interleave(sbin(k, j), -1), numbers);
      expect_equal({"Lemma E.3"}, f.exp(score), i == j ? 1 : 0);
    }};

auto gate_inputs(int least, int most) {
  const std::vector<int> bits{0, 1};
  return in_fixed_point(least, most).with("a", bits).with("b", bits).with("c", bits);
}

void check_gate(const NumberSystem& numbers, int a, int b, int c) {
  const Stream h{0};
  const int result = c == 0 ? 1 - a : a * b;
  expect_equal({"gate"}, h.layout, apply_layer(gate_layer(h), {0, a, b, 0, c, 1}, numbers),
               {0, a, b, result, c, 1});
}

const Claim gate{{.id = "li.gate",
                  .refs = {"Theorem 3.3"},
                  .statement = "F(a, b, c) is NOT a at c = 0, and a AND b at c = 1.",
                  .evidence = Evidence::exhaustive,
                  .domain = "all bits a, b and c, for s from 2 to 16"},
                 gate_inputs(2, 16),
                 check_gate};

const Claim one_bit{{.id = "li.gate_at_s1_refuted",
                     .refs = {"Theorem 3.3"},
                     .subject = Subject::reading,
                     .statement = "The paper's condition s > 1 is not needed.",
                     .expected = Verdict::refuted,
                     .fails_at = {"gate", "result"},
                     .control = "li.gate"},
                    gate_inputs(1, 1),
                    check_gate};

const gen::GraphOptions not_and_circuits{.alphabet = {2, 2},
                                         .inputs = {1, 8},
                                         .nodes = {2, 130},
                                         .outputs = {0, 0},
                                         .functions = {not_gate, and_gate}};

auto circuits() {
  return for_all("circuit", gen::computation(not_and_circuits)).in_fixed_point(2, 8);
}

// Items 1 to 5 of the induction, as whole vectors, after a correct prefix.
auto induction_step(const Padding& padding) {
  return [=](const Computation& circuit, const NumberSystem& numbers) {
    const Graph& graph = circuit.graph;
    RC_PRE(gen::admits(not_and_circuits, graph));
    const Word x = node_values(graph, circuit.input);
    const Transformer model = compile(graph, numbers.precision(), padding);
    const std::vector<Trace> traces = expect_defined("induction", [&] {
      return trace_sequence(model, {x.begin(), x.end() - 1}, numbers);
    });
    for (Position i = graph.inputs; i < graph.size(); ++i) {
      const Wires w = wires_of(graph, i + 1, padding);
      const auto expect = [&](std::size_t layer, const Vector& actual, const Vector& computed) {
        const int k = code_length(graph);
        expect_equal(
            {"induction", i, layer}, model.layout, actual,
            concatenate(
                {{x[i - 1]}, computed, {w.c}, sbin(k, i), sbin(k, w.a), sbin(k, w.b), {1}}));
      };
      const Trace& trace = traces[i - 1];
      const Rational x_a = x[w.a - 1];
      const Rational x_b = w.b == 0 ? 0 : x[w.b - 1];
      expect(0, trace.embedding, {0, 0, 0});
      expect(1, trace.layers[0].after_attention, {x_a, 0, 0});
      expect(1, trace.layers[0].after_feed_forward, {x_a, 0, 0});
      expect(2, trace.layers[1].after_attention, {x_a, x_b, 0});
      expect(2, trace.layers[1].after_feed_forward, {x_a, x_b, x[i]});
    }
  };
}

const Claim step{
    {.id = "li.induction_step",
     .refs = {"Theorem 3.3", "Eq. 6"},
     .subject = Subject::repaired,
     .statement = "With position 1 for every missing argument, each step gives its gate.",
     .covers = {{"circuit has: 2^k + 1 nodes", 5}, {"circuit depth: 5-8", 5}}},
    circuits(),
    induction_step({})};

// No key has the code of 0, so the softmax is 0/0. The paper counts that as a wrong result.
const Claim zero_for_not{{.id = "li.position_zero_refuted",
                          .refs = {"Theorem 3.3", "Eq. 6"},
                          .statement = "With b(i) = 0 for a NOT gate, each step gives its gate.",
                          .expected = Verdict::refuted,
                          .fails_at = {"induction", "softmax"},
                          .control = "li.induction_step"},
                         circuits(),
                         induction_step({.of_not = 0})};

const Claim zero_for_inputs{
    {.id = "li.position_zero_in_prompt_refuted",
     .refs = {"Theorem 3.3", "Eq. 6"},
     .statement = "With a(i) = b(i) = 0 for an input, the forward pass is defined.",
     .expected = Verdict::refuted,
     .fails_at = {"induction", "softmax"},
     .control = "li.induction_step"},
    circuits(),
    induction_step({.of_input = 0})};

const Claim decode{
    {.id = "li.decode",
     .refs = {"Theorem 3.3"},
     .subject = Subject::repaired,
     .statement = "At width 3k + 6, T steps of chain of thought emit every gate's value in turn."},
    circuits(),
    [](const Computation& circuit, const NumberSystem& numbers) {
      const Graph& graph = circuit.graph;
      RC_PRE(gen::admits(not_and_circuits, graph));
      const Transformer model = compile(graph, numbers.precision());
      const Word x = node_values(graph, circuit.input);
      expect_equal({"width"}, model.width(), 3 * code_length(graph) + 6);
      expect_equal({"tokens"}, chain_of_thought(model, circuit.input, graph.gates.size(), numbers),
                   Word(x.begin() + std::ssize(circuit.input), x.end()));
    }};

}  // namespace
}  // namespace li_et_al
