// Theorem 3.5 of Xu and Sato: the induction step of chain of thought.
//
// 1. The statement. Number the nodes of a DAG so that each comes after its predecessors, with the n
// inputs first. Suppose that the tokens so far are the values of v_1, …, v_i, for some i ≥ n. Then
// three layers write the one-hot vector of the next node's value into the token block:
//
//     e(v_i(x))  ↦  e(v_(i+1)(x))                                                          (52)
//
// By induction, chain of thought evaluates the graph, with one token for each node.
//
// It holds once the gate, the padding, the copying, the arities and the clearing of the token are
// repaired, as docs/findings.md describes. theorem_3_5_whole.cpp proves the induction. The other
// theorem_3_5 files check the printed lines one by one, and that `compile_cot` gives exactly the
// weights below.

#include <lemmacheck.hpp>

namespace lemmacheck::xu_sato {

// 2. The weights. `h` names the blocks of the residual stream (36). The graph is not in the layers:
// the positional embedding of position i holds the function and the predecessors of v_(i+1).
// `networks` has an approximator FF_f for each function f.

Transformer repaired_model(const CotStream& h, const std::vector<FeedForward>& networks,
                           const Real& s) {
  // Fetch: head k copies the token of predecessor k, by Lemma B.5. These are (39) to (43).
  std::vector<Head> fetch;
  for (std::size_t k = 0; k < h.heads; ++k) {
    const Retrieval blocks{.wanted = h.predecessor(k),
                           .position = h.position,
                           .unit = h.token,
                           .source = h.token,
                           .target = h.slot(k)};
    fetch.push_back(retrieval_head(h.layout, blocks, s));
  }
  // Route: every function gets its own copy of those arguments. This is (46).
  const FeedForward route = route_arguments(h);
  // Apply: all the functions run side by side, by Lemma B.7, and the old token is cleared.
  const FeedForward apply =
      place(h.layout, side_by_side(networks), h.arguments, h.values) + clear(h.layout, h.token);
  // Gate: the node's label picks one result, and Lemma B.8 rounds it to one-hot. This is (47).
  const FeedForward pick = gate(h.layout, h.values, h.label, h.token);

  return {.layout = h.layout,
          .word_embedding = h.layout.read(h.token),  // (38)
          .layers = {Layer{fetch, route}, Layer{{}, apply}, Layer{{}, pick}},
          .output = h.layout.read(h.token)};  // (53)
}

namespace {

const Topic theorem{"xu-sato", {"Theorem 3.5"}};

// 3. The property. The model is fed the right values, whatever it emits, so each step starts from a
// correct prefix. The expected values come from evaluating the graph directly.

void gives_each_next_value(const Computation& given, const NumberSystem& numbers,
                           const Distortion& distortion) {
  RC_PRE(is_within(distortion, {1, 3}));  // (12)
  const Graph graph = normalise_for_cot(given.graph);
  RC_LOG("the model's graph has " + std::to_string(graph.size()) +
         " nodes, with an input first and its outputs last");
  const Word values = node_values(graph, given.input.empty() ? Word{0} : given.input);

  Word arities;
  std::vector<FeedForward> networks;
  const Approximator approximator =
      distortion == Distortion{} ? exact_approximator : distorted(distortion, numbers);
  for (const Operation& f : operations_of(graph)) {
    arities.push_back(f.arity);
    networks.push_back(approximator(f));
  }
  const int s = numbers.is_fixed() ? numbers.precision() : cot_precision(graph);
  const CotStream h = cot_stream(graph.alphabet, arities, static_cast<std::size_t>(s));
  Transformer model = repaired_model(h, networks, s);
  model.positional = cot_positions(h, graph);

  Decoder decoder(model, numbers);
  for (Position i = 1; i < values.size(); ++i) {
    expect_defined("Eq. 42", [&] { return decoder.feed(values[i - 1]); });
    if (i < graph.inputs) continue;
    expect_equal({"Eq. 52", i, 3, "token"}, slice(decoder.hidden(), h.token),
                 one_hot(values[i], graph.alphabet));
  }
}

// 4. The generator. It draws a random DAG with an input, a precision that is enough for it, and a
// distortion, which makes each FF_f as bad as (12) allows. The run is an error unless it meets each
// of these kinds of case in at least that percentage of its draws.

const Spec hard_cases{.covers = {{"graph has: a function at two arities", 15},
                                 {"graph has: a constant", 8},
                                 {"graph has: an output that feeds a gate", 20},
                                 {"graph has: 2^k + 1 nodes", 10},
                                 {"graph depth: 5-8", 5},
                                 {"graph fan-in: 5-8", 5},
                                 {"distortion error: exactly 1/3", 50},
                                 {"distortion has: a huge value", 25},
                                 {"distortion has: ballast", 25},
                                 {"distortion has: junk", 25},
                                 {"saturations: any", 50}}};

const Claim sampled{
    theorem.repaired(
        "cot.induction_step", {52},
        "After any correct prefix, the first |Σ| coordinates are exactly e(v_(n+k+1)(x)).",
        hard_cases),
    for_all("graph", gen::computation())
        .in_both_arithmetics([](const Computation& c) { return cot_precision(c.graph); }, 24)
        .with("distortion", gen::distortion()),
    gives_each_next_value};

// 5. The proof, for a graph of unknown size. The model sees a graph only as what each position j
// holds: the value of v_j, and the label and the predecessors of v_(j+1). Here those are unknown
// words. As in lemma_b5_retrieval.cpp, one coordinate stands for each code of s bits.

// At position i each FF_f runs on one input, and the proof checks that this input is right. So a
// network that always gives an unknown z stands for every network that meets (12).
FeedForward constant_network(std::size_t inputs, const RealVector& z) {
  return {.w1 = Matrix(1, inputs), .bias = {1}, .w2 = transposed(Matrix::of({z}))};
}

// `results` has the value of each function on the predecessors of v_(i+1). It is unknown, so the
// functions have any tables.
void gives_the_next_value(std::size_t symbols, const Word& arities, const NumberSystem& numbers,
                          const AnyWord& values, const AnyWord& labels, const AnyWord& first,
                          const AnyWord& second, const AnyWord& third, const Real& i,
                          const RealVector& results, const RealVector& z) {
  RC_PRE(values.length() <= numbers.largest());  // so each position is below 2^s
  RC_PRE(labels[i] < arities.size());            // so v_(i+1) is a gate, and not an input
  RC_PRE(are_symbols(results, symbols));
  for (std::size_t k = 0; k < z.size(); ++k) {  // each function's part of z meets (12)
    const Formula is_the_result = results[k / symbols] == k % symbols;
    RC_PRE(Formula(choose(is_the_result, 3 * z[k] >= 2, 3 * z[k] <= 1)));
  }

  const CotStream h = cot_stream(symbols, arities, 1);
  std::vector<FeedForward> networks;
  for (std::size_t f = 0; f < arities.size(); ++f)
    networks.push_back(constant_network(arities[f] * symbols, slice(z, {f * symbols, symbols})));
  Transformer model = repaired_model(h, networks, numbers.bits());
  model.positions = {
      {h.label, [&](const Real& j, const Real&) { return one_hot(labels[j], arities.size()); }},
      {h.position, [](const Real& j, const Real&) { return j; }}};

  const std::array predecessors{first, second, third};
  std::vector<Hint> hints;
  for (std::size_t k = 0; k < h.heads; ++k) {
    const auto predecessor = [&, k](const Real& j) { return predecessors.at(k)[j]; };
    model.positions.push_back(
        {h.predecessor(k), [=](const Real& j, const Real&) { return predecessor(j); }});
    model.layers[0].heads[k].mask = Mask::causal;
    hints.push_back(selects(predecessor));
  }
  const Trace trace = encode_at(model, values, i, numbers, hints, h.codes());

  Real next_value;
  for (std::size_t f = 0; f < arities.size(); ++f) {
    std::vector<RealVector> arguments;
    for (std::size_t k = 0; k < arities[f]; ++k)
      arguments.push_back(one_hot(values[predecessors.at(k)[i]], symbols));
    expect_equal({"Eq. 46"}, slice(trace.after(1), h.arguments_of[f]), joined(arguments));
    next_value = choose(labels[i] == f, results[f], next_value);
  }
  for (Symbol c = 0; c < symbols; ++c) expect_equal({"Eq. 52"}, trace[h.token][c], next_value == c);
  expect_equal({"Eq. 53"}, trace.logits, trace[h.token]);
}

const Claim proved{
    theorem.repaired(
        "cot.every_graph", {46, 52, 53},
        "For every s ≥ 2, on any graph of up to 2^s nodes whose functions have the "
        "listed arities, the step after a correct prefix gives exactly e(v_(n+k+1)(x)).",
        {.domain = "every s ≥ 2, step and graph on up to 4 symbols whose functions "
                   "have the arities (3, 3, 3, 3), (0, 1, 2, 3) or (2, 1), with any approximators "
                   "that meet (12)"}),
    for_all("|Σ|", Word{1, 2, 3, 4})
        .with("arities", std::vector<Word>{{3, 3, 3, 3}, {0, 1, 2, 3}, {2, 1}})
        .proved_in(Solver::every_precision(2))
        .with_word("values", [](std::size_t symbols) { return symbols; })
        .with_word("labels", [](auto&, const Word& arities) { return arities.size() + 1; })
        .with_pointers("first predecessors")
        .with_pointers("second predecessors")
        .with_pointers("third predecessors")
        .with_position("i")
        .with_unknowns("results", [](auto&, const Word& arities) { return arities.size(); })
        .with_unknowns(
            "z", [](std::size_t symbols, const Word& arities) { return arities.size() * symbols; }),
    gives_the_next_value};

}  // namespace
}  // namespace lemmacheck::xu_sato
