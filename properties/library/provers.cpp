// Each prover is checked against concrete arithmetic, or against running every input.

#include "properties/xu_sato/cases.hpp"
#include "prove/kernel/context.hpp"
#include "prove/smt/z3.hpp"

namespace lemmacheck::xu_sato {
namespace {

Spec with_z3(Spec spec) {
  spec.skip = detail::without_z3();
  return spec;
}

// Every precision and every input, narrowed by preconditions to this one case.
RealVector pinned(const Solver& solver, const NumberSystem& numbers, const Vector& x) {
  detail::context_of(solver).stop_rewriting();  // or pinned values would never reach the encoding
  const RealVector unknowns = solver.unknowns(x.size());
  if (numbers.is_fixed()) solver.assume(solver.largest() == largest(numbers.precision()));
  solver.assume(are_equal(unknowns, {x.begin(), x.end()}));
  return unknowns;
}

// In a claim, an answer that is no proof is an error. So these two ask in a context of their own.
void expect_answer(const Solver& solver, const Formula& conclusion, Answer::Verdict verdict) {
  const Answer answer = solver.prove(conclusion);
  RC_LOG() << answer.reason;
  RC_ASSERT(answer.verdict == verdict);
}

const Claim encoding{
    our_code.library(
        "solver.has_every_run",
        "The solver never rules out what a network really gives, and it allows nothing else.",
        with_z3({.cases = 250, .covers = {{"saturations: any", 25}, {"weights: fractions", 25}}})),
    in_fixed_point(1, 3)
        .with("weights",
              [](auto&) { return rc::gen::container<std::vector<int>>(6, gen::integer(-9, 9)); })
        .with("divisor", std::vector{1, 2, 3})
        .with("x",
              [](auto& numbers) {
                return gen::vector(numbers, {1, 1});
              }),
    [](const NumberSystem& numbers, const std::vector<int>& w, int divisor, const Vector& x) {
      RC_PRE(w.size() == 6 && divisor > 0 && x.size() == 1 && numbers.contains(x[0]));
      RC_CLASSIFY(divisor > 1, "weights: fractions");
      const FeedForward layer{Matrix::of({{Rational(w[0], divisor)}, {w[1]}}),
                              {w[2], w[3]},
                              Matrix::of({{w[4], w[5]}})};
      detail::RunContext apart;
      const Solver solver = Solver::every_precision(1);
      const Real y = apply_layer(layer, pinned(solver, numbers, x), solver)[0];
      const Real real = apply_layer(layer, x, numbers)[0];
      expect_answer(solver, y != real, Answer::refuted);
      expect_answer(solver, y == real, Answer::proved);
    }};

const Claim attention_encoding{
    our_code.library("solver.has_every_head",
                     "The solver never rules out what a head really gives, under any rule.",
                     with_z3({.cases = 80})),
    in_fixed_point(1, 3)
        .with("(q, k_1, k_2, v_1, v_2)",
              [](auto& numbers) {
                return gen::vector(numbers, {5, 5});
              })
        .with("rule", std::vector{Rule::softmax, Rule::average_hard, Rule::leftmost_hard,
                                  Rule::rightmost_hard}),
    [](const NumberSystem& numbers, const Vector& x, Rule rule) {
      RC_PRE(x.size() == 5 && all_within(x, numbers, -gen::reach(numbers), gen::reach(numbers)));
      Layout layout;
      const Block q = layout.add("q", 1), k = layout.add("k", 1), v = layout.add("v", 1);
      const Transformer model{.layout = layout,
                              .layers = {{.heads = {{layout.read(q), layout.read(k), layout.read(v),
                                                     layout.write(q), rule}}}}};
      detail::RunContext apart;
      const Solver solver(numbers);
      const RealVector u = pinned(solver, numbers, x);
      const Real y =
          encode_vectors(model, {{u[0], u[1], u[3]}, {0, u[2], u[4]}}, solver)[0].hidden()[0];
      try {
        const Real real =
            encode_vectors(model, {{x[0], x[1], x[3]}, {0, x[2], x[4]}}, numbers)[0].hidden()[0];
        expect_answer(solver, y != real, Answer::refuted);
      } catch (const UndefinedSoftmax&) {
        expect_answer(solver, true, Answer::refuted);
      }
    }};

constexpr std::size_t most_inputs = 3;
rc::Gen<Graph> small_graph() {
  return gen::graph(
      {.alphabet = {1, 3}, .inputs = {0, most_inputs}, .nodes = {1, 9}, .max_arity = 3});
}

// The verdict must be what running every input on the reference engine shows.
void check_verdict(const CotProgram& program, const Graph& graph) {
  RC_PRE(graph.inputs <= most_inputs);
  Proof::Verdict truth = Proof::proved;
  for (const Word& x : all_words(graph.alphabet, graph.inputs)) {
    try {
      if (run(program, x, NumberSystem::fixed(program.precision), {Engine::reference}) !=
          evaluate(graph, x))
        truth = Proof::refuted;
    } catch (const Undefined&) {
      if (truth == Proof::proved) truth = Proof::unknown;
    }
  }
  const Proof proof = prove(program, graph, {.tries_samples = false});
  RC_CLASSIFY(proof.verdict == Proof::proved, "verdict: proved");
  RC_CLASSIFY(proof.verdict == Proof::refuted, "verdict: refuted");
  RC_CLASSIFY(proof.verdict == Proof::unknown, "verdict: unknown, by a softmax of 0/0");
  RC_CLASSIFY(proof.verdict == Proof::proved && proof.compared_circuits,
              "circuits: other, but equivalent");
  RC_LOG() << proof.reason;
  expect_equal({"verdict"}, static_cast<int>(proof.verdict), static_cast<int>(truth));
}

const Claim right_weights{
    theorem_3_5.library(
        "prove.right_weights", {54},
        "Compiled weights are proved gate for gate, with awkward approximators too.",
        {.cases = 300}),
    for_all("graph", gen::graph({.nodes = {1, 24}}))
        .with("distortion", gen::distortion())
        .in_fixed_point([](const Graph& graph) { return cot_precision(graph); }, 40),
    [](const Graph& graph, const Distortion& distortion, const NumberSystem& numbers) {
      RC_PRE(is_within(distortion, {1, 3}));
      const Proof proof =
          prove(compile_cot(graph, {numbers.precision(), distorted(distortion, numbers)}), graph,
                {.tries_samples = false});
      RC_LOG() << proof.reason;
      RC_ASSERT(proof.verdict == Proof::proved);
      RC_ASSERT(proof.kinds_of_position > 0U || proof.positions == 0U);  // it followed the gates
      RC_ASSERT(!proof.compared_circuits || graph.alphabet == 1);  // there, all is one constant
    }};

// Each edit is four numbers: a tensor, a row, a column and a change. Of every eight edits, one is
// to a bias, two are to the positional table, and five are to a matrix.
void edit(Transformer& model, const Word& edits) {
  std::vector<Matrix*> matrices;
  std::vector<RealVector*> vectors;
  for_each_tensor(model, [&]<class Tensor>(const TensorPlace& place, Tensor& tensor) {
    if (place.rows * place.columns == 0) return;
    if constexpr (std::derived_from<Tensor, Matrix>) {
      matrices.push_back(&tensor);
    } else if (place.head == 0) {
      tensor.resize(place.rows);
      vectors.push_back(&tensor);
    }
  });
  PositionalTable& table = model.positional;
  for (std::size_t e = 0; e + 4 <= edits.size(); e += 4) {
    const std::size_t tensor = edits[e];
    const std::size_t row = edits[e + 1];
    const std::size_t column = edits[e + 2];
    const std::size_t change = edits[e + 3];
    const auto changed = [change](const Real& weight) {
      const Rational x(weight);
      return Vector{0, -x, x + 1, x - 1, x + Rational(1, 4), x / 2, 2 * x, 1000}[change % 8];
    };
    if (tensor % 8 == 0) {
      RealVector& v = *vectors[tensor / 8 % vectors.size()];
      Real& weight = v[row % v.size()];
      weight = changed(weight);
    } else if (tensor % 8 <= 2 && table.positions() > 0) {
      const Coordinate c = table.columns()[column % table.columns().size];
      const Position i = 1 + row % table.positions();
      table.set(i, c, changed(table.at(i, c)));
    } else {
      Matrix& w = *matrices[tensor / 8 % matrices.size()];
      const std::size_t r = row % w.rows();
      const Terms& terms = w.row(r);
      const std::size_t c = terms.empty() || column % 3 == 0 ? column / 3 % w.columns()
                                                             : terms[column % terms.size()].index;
      w.add(r, c, changed(w.at(r, c)) - w.at(r, c));
    }
  }
}

const Claim edited_weights{
    our_code.library("prove.edited_weights",
                     "After any edits of any tensors, the verdict is that of running every input.",
                     with_z3({.cases = 600,
                              .covers = {{"verdict: proved", 20},
                                         {"verdict: refuted", 10},
                                         {"verdict: unknown, by a softmax of 0/0", 4}}})),
    for_all("graph", small_graph()).with("edits", gen::word(1000, {4, 16})),
    [](const Graph& graph, const Word& edits) {
      CotProgram program = compile_cot(graph);
      edit(program.model, edits);
      check_verdict(program, graph);
    }};

const Claim other_graphs{
    our_code.library(
        "prove.other_graphs",
        "On the weights of a rewired graph, the verdict is that of running every input.",
        with_z3({.cases = 400,
                 .covers = {{"verdict: refuted", 6}, {"circuits: other, but equivalent", 6}}})),
    for_all("graph", small_graph())
        .with("wires", [](const Graph& graph) { return gen::word(1000, graph.gates.size()); }),
    [](const Graph& graph, const Word& wires) {
      RC_PRE(wires.size() == graph.gates.size());
      Graph other = graph;
      for (std::size_t g = 0; g < wires.size(); ++g) {
        std::vector<Node>& arguments = other.gates[g].arguments;
        if (wires[g] % 2 == 1) std::ranges::reverse(arguments);
        if (wires[g] % 3 == 1 && !arguments.empty())
          arguments.back() = 1 + wires[g] % (graph.inputs + g);
      }
      check_verdict(compile_cot(other), graph);
    }};

// Whether the input is the secret, by a chain of ANDs in either direction that may skip a place.
Graph recogniser(const Word& secret, bool is_backwards, std::size_t skipped) {
  Graph graph{.alphabet = 3, .inputs = secret.size()};
  Node all = graph.add_gate(constant_function(1), {});
  for (std::size_t step = 0; step < secret.size(); ++step) {
    const std::size_t i = is_backwards ? secret.size() - 1 - step : step;
    Table is_it{1, Word(3)};
    is_it.values.at(secret[i]) = 1;
    if (i != skipped)
      all = graph.add_gate(function_of(Family::logical_and),
                           {all, graph.add_gate({"is", is_it}, {i + 1})});
  }
  graph.outputs = {all};
  return graph;
}

const Claim rare_inputs{
    our_code.library("prove.rare_inputs",
                     "Weights that are wrong on 2 of over 3^20 inputs are refuted, and the same "
                     "without the slip are proved.",
                     with_z3({.cases = 20})),
    for_all("secret", gen::word(3, {20, 30})).with("skipped", gen::natural(0, 39)),
    [](const Word& secret, std::size_t skipped) {
      RC_PRE(is_word(secret, 3, secret.size()));
      const Proof proof = prove(compile_cot(recogniser(secret, true, skipped)),
                                recogniser(secret, false, SIZE_MAX));
      expect_equal({"verdict"}, static_cast<int>(proof.verdict),
                   static_cast<int>(skipped < secret.size() ? Proof::refuted : Proof::proved));
      for (std::size_t i = 0; i < proof.input.size(); ++i)
        RC_ASSERT((proof.input[i] == secret[i]) == (i != skipped));
    }};

}  // namespace
}  // namespace lemmacheck::xu_sato
