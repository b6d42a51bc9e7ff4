// Theorem 3.3 of Li, Liu, Zhou and Ma, "Chain of Thought Empowers Transformers to Solve Inherently
// Serial Problems" (arXiv 2402.12875).

#include "construction.hpp"

namespace li_et_al {
namespace {

const Paper paper{
    {.id = "li",
     .title = "Chain of Thought Empowers Transformers to Solve Inherently Serial Problems",
     .source = "arXiv 2402.12875",
     .version = "By Li, Liu, Zhou and Ma, in the version that proves Theorem 3.3 in Appendix E.1. "
                "We read text extracted from its PDF.",
     .conclusion = "Theorem 3.3 stands, once a missing argument is position 1 and not 0.",
     .not_covered = "Everything but Lemma E.3 and Theorem 3.3.",
     .notes = {"Our model is (6), but for the positions that stand in for missing arguments.",
               "Our q and k have 2k coordinates, and v has one. The paper pads all three with "
               "zeros to the model's width, and interleaves k bits with s ones, which "
               "we read as k ones.",
               "B_s scales both halves of a key, as in Lemma E.3. The gate reads c(i) from "
               "coordinate 5, where (6) puts it; the proof writes F(h_2, h_3, h_4)."}}};

const Finding position_zero{
    {.id = "li.padding",
     .severity = Severity::local,
     .refs = {"Theorem 3.3", "Eq. 6"},
     .summary = "With b(i) = 0 at a NOT gate, no key matches, and the softmax is 0/0.",
     .repair = "Set b(i) = 1 for a NOT gate, and a(i) = b(i) = 1 for an input.",
     .shown_by = {"li.position_zero_refuted", "li.position_zero_in_prompt_refuted"},
     .repaired_by = {"li.induction_step", "li.decode"},
     .printed = "b(i) = 0 for a NOT gate, and a(i) = b(i) = 0 for an input.",
     .why = "Positions start at 1, so no key has the code of 0 and every exponential rounds to 0.",
     .notes = {"For inputs, the paper itself says that any choice would do."}}};

const Topic lemma{"li", {"Lemma E.3"}};
const Topic theorem{"li", {"Theorem 3.3"}};

// Lemma E.3 has codes of s bits, but the theorem uses it on codes of k bits at a constant s.
// Long codes are hardest to tell apart when they differ in one bit. Bit k stands for none.
const Claim retrieval{
    lemma.reading("li.retrieval", {},
                  "At s = 2 to 4, [exp⟨q_i, k_j⟩] is 1[i = j] for codes of any length k."),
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

// The claims below enumerate this body, and prove it.
void check_gate(const NumberSystem& numbers, const Real& a, const Real& b, const Real& c) {
  RC_PRE(are_bits({a, b, c}));
  const Stream h{0};
  const Real result = choose(c == 0, 1 - a, a * b);
  expect_equal({"gate"}, h.layout, apply_layer(gate_layer(h), {0, a, b, 0, c, 1}, numbers),
               {0, a, b, result, c, 1});
}

const Claim gate{
    theorem.printed("li.gate", {}, "F(a, b, c) is NOT a at c = 0, and a AND b at c = 1.",
                    {.domain = "all bits a, b and c, for s from 2 to 16"}),
    gate_inputs(2, 16), check_gate};

const Claim gate_proof{
    theorem.printed("li.gate_every_precision", {}, "F(a, b, c) is right for every s ≥ 2.",
                    {.domain = "s, a, b and c symbolic"}),
    proved_in(Solver::every_precision(2)).with_unknowns("(a, b, c)", 3),
    [](const NumberSystem& numbers, const RealVector& x) {
      check_gate(numbers, x[0], x[1], x[2]);
    }};

// The paper asks for s > 1. This shows that its bound is tight, and no fault.
const Claim one_bit{theorem.reading("li.gate_at_s1_refuted", {},
                                    "F(a, b, c) is right at s = 1 too, below the paper's bound.",
                                    {.fails_at = {"gate", "result"}, .control = "li.gate"}),
                    gate_inputs(1, 1), check_gate};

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
    theorem.repaired("li.induction_step", {6},
                     "With position 1 for every missing argument, each step gives its gate.",
                     {.covers = {{"circuit has: 2^k + 1 nodes", 5}, {"circuit depth: 5-8", 5}}}),
    circuits(), induction_step({})};

// One NOT gate on the last input. Its first softmax with a 0 in it is the paper's own.
auto one_gate(std::size_t inputs) {
  Graph graph{.inputs = inputs};
  graph.add_gate(not_gate, {inputs});
  std::vector<Computation> all;
  for (const Word& x : all_words(2, inputs)) all.push_back({graph, x});
  return for_all("circuit", all).in_fixed_point(2, 8);
}

// The paper counts a division by zero as a wrong result.
const Spec undefined{.fails_at = {"induction", "softmax"}, .control = "li.induction_step"};

const Claim zero_for_not{
    theorem.printed("li.position_zero_refuted", {6},
                    "With b(i) = 0 for a NOT gate, each softmax is defined.", undefined),
    one_gate(1), induction_step({.of_not = 0})};

const Claim zero_for_inputs{
    theorem.printed("li.position_zero_in_prompt_refuted", {6},
                    "With a(i) = b(i) = 0 for an input, each softmax is defined.", undefined),
    one_gate(2), induction_step({.of_input = 0})};

const Claim decode{
    theorem.repaired(
        "li.decode", {},
        "At width 3k + 6, T steps of chain of thought emit every gate's value in turn."),
    circuits(), [](const Computation& circuit, const NumberSystem& numbers) {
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
