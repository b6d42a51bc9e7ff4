// Propositions B.1 to B.4, Lemma 2 and Theorem 1: thought c is the superposition of V_c.

#include "properties/zhu/construction.hpp"

namespace lemmacheck::zhu {
namespace {

using ThresholdOf = Rational (*)(const Digraph&);

// One pass on the prompt, C true thoughts and <A>, as in Section B.2.
struct Pass {
  const Digraph& g;
  std::size_t thoughts, d_pe = 2;
  Word prompt = prompt_of(g);
  Model m{g.vertices, prompt.size() + thoughts + 1, frequencies(d_pe)};

  // The input at a position, or with `is_filled` what Proposition B.2 makes of it.
  RealVector vector_at(Position i, bool is_filled) const {
    if (i > prompt.size() && i < m.length) return m.superposition(reached(g, i - prompt.size()));
    Word parts{i < m.length ? prompt[i - 1] : g.vertices + answer};
    if (is_filled && parts[0] == g.vertices + edge)
      parts = {parts[0], m.buffer_1[prompt[i - 3]], m.buffer_2[prompt[i - 2]]};
    if (is_filled && parts[0] == g.vertices + reasoning)
      parts = {parts[0], m.buffer_2[g.targets[0]], m.buffer_2[g.targets[1]]};
    const bool sees_thought = is_filled && i == m.length;
    for (const Symbol v : sees_thought ? reached(g, thoughts) : Word())
      parts.push_back(m.buffer_1[v]);
    return m.superposition(parts);
  }

  std::vector<RealTrace> run(Transformer model, bool is_filled) const {
    if (is_filled) model.position_function = nullptr;
    std::vector<RealVector> words;
    for (Position i = 1; i <= m.length; ++i) words.push_back(vector_at(i, is_filled));
    return encode_vectors(model, words, NumberSystem::real());
  }

  // Proposition B.4's vector at <A>.
  RealVector measurement() const {
    Word parts = reached(g, thoughts);
    parts.insert(parts.end(), {g.targets[0], g.targets[1], g.vertices + answer});
    return m.superposition(parts);
  }
};

// Section 3's promise. Returns the answer.
Symbol reachable_candidate(const Digraph& g) {
  RC_PRE(g.targets.size() == 2 && reaches(g, g.targets[0]) != reaches(g, g.targets[1]));
  return g.targets[reaches(g, g.targets[0]) ? 0 : 1];
}

// Without that, Proposition B.3 divides by 0. It can fail only if the root is a candidate.
bool root_has_an_edge(const Digraph& g) {
  return std::ranges::count(g.edges, g.source, &Digraph::Edge::from) > 0;
}

// From 3 vertices on, the root is no candidate, as a counterexample should have it.
auto graphs(std::size_t least, std::size_t most) {
  return in_reals().with("graph", gen::digraph({least, most}));
}

const Claim first_layer{
    Topic{"zhu", {"Proposition B.1", "Proposition B.2"}}.reading(
        "reach.first_layer", "Each chooser is right, and layer 1 gives the listed vectors.",
        {.cases = 100, .covers = {{"graph has: no edge", 19}}}),
    graphs(2, 5), [](const NumberSystem& numbers, const Digraph& g) {
      reachable_candidate(g);
      const Pass pass{g, 2};
      const Transformer model = pass.m.with({pass.m.first_layer()});
      const auto traces = pass.run(model, false);
      const std::vector<std::pair<Special, Position>> heads{
          {edge, 2}, {edge, 1}, {reasoning, 2}, {reasoning, 1}, {answer, 1}};
      for (Position i = 1; i <= traces.size(); ++i) {
        for (std::size_t h = 1; const auto& [x, back] : heads) {
          const Position chosen = pass.vector_at(i, false)[g.vertices + x] == 1 ? i - back : 1;
          expect_at_least({"Proposition B.1", i},
                          attention_weights(model, traces, 1, h++, i, numbers)[chosen - 1],
                          1 - 1 / (10 * sqrt(Real(g.vertices))));
        }
        expect_equal({"Proposition B.2", i}, model.layout, traces[i - 1].hidden(),
                     pass.vector_at(i, true));
      }
    }};

const Claim second_attention{
    Topic{"zhu", {"Proposition B.3"}}.printed(
        "reach.second_attention",
        "A thought gains each edge that starts in V_c, with the weight 1/(√3·their number).",
        {.cases = 300}),
    graphs(2, 6), [](const NumberSystem&, const Digraph& g) {
      reachable_candidate(g);
      RC_PRE(root_has_an_edge(g));
      const Pass pass{g, 2};
      const auto traces = pass.run(pass.m.with({pass.m.second_layer(printed_threshold(g))}), true);
      for (Position i = pass.prompt.size(); i <= traces.size(); ++i) {
        Word gained;
        for (const Digraph::Edge& e : g.edges) {
          if (reaches(g, e.from, i - pass.prompt.size())) gained.push_back(e.to);
        }
        const Real share = 1 / sqrt(Real(3)) / (i == traces.size() ? 1 : gained.size());
        RealVector expected = pass.vector_at(i, true);
        for (const Symbol v : i == traces.size() ? g.targets : gained)
          expected[v] = expected[v] + share;
        expect_near({"Proposition B.3", i}, traces[i - 1].layers[0].after_attention, expected,
                    printed_threshold(g) / 4);
      }
    }};

// σ_ε keeps each vertex of V_(c+1), at the position of thought c.
void expect_none_lost(const Digraph& g, std::size_t c, const RealTrace& trace,
                      const Rational& epsilon) {
  for (const Symbol v : reached(g, c + 1)) {
    if (trace.hidden()[v] > 0) continue;
    const Word from = reached(g, c);
    const auto edges = std::ranges::count_if(
        g.edges, [&](const Digraph::Edge& e) { return reaches(g, e.from, c); });
    throw Mismatch({"Proposition B.4, σ_ε"}, {},
                   "vertex " + std::to_string(v) + " in [t_" + std::to_string(c + 1) + "]", "lost",
                   "\nat c = " + std::to_string(c) + ", " + std::to_string(edges) +
                       " edges start in V_c = " + to_string(Vector(from.begin(), from.end())) +
                       "\nits λ is " + trace.layers[0].after_attention[v].to_string() +
                       ", below ε = " + epsilon.to_string());
  }
}

auto check_second_layer(ThresholdOf threshold) {
  return [=](const NumberSystem&, const Digraph& g) {
    reachable_candidate(g);
    RC_PRE(root_has_an_edge(g));
    const Pass pass{g, g.vertices - 2};
    const auto traces = pass.run(pass.m.with({pass.m.second_layer(threshold(g))}), true);
    for (std::size_t c = 0, i = pass.prompt.size(); c <= pass.thoughts; ++c, ++i) {
      expect_none_lost(g, c, traces[i - 1], threshold(g));
      expect_equal({"Proposition B.4", i}, pass.m.layout, traces[i - 1].hidden(),
                   pass.m.superposition(reached(g, c + 1)));
    }
    expect_equal({"Proposition B.4", traces.size()}, pass.m.layout, traces.back().hidden(),
                 pass.measurement());
  };
}

const Topic proposition_b4{"zhu", {"Proposition B.4"}};

const Claim printed_filter{
    proposition_b4.printed(
        "reach.printed_threshold_refuted",
        "With ε = 1/(4n), the second layer turns [t_c] into the superposition of V_(c+1).",
        {.fails_at = {"Proposition B.4, σ_ε"}, .control = "reach.threshold_by_edges"}),
    graphs(3, 8), check_second_layer(printed_threshold)};

const Claim repaired_filter{
    proposition_b4.repaired("reach.threshold_by_edges",
                            "With 1/(4m), layer 2 gives V_(c+1), and <A> the stated vector.",
                            {.cases = 500,
                             .covers = {{"graph has: a complete graph around the source", 20},
                                        {"graph has: at most 2 edges", 10},
                                        {"graph has: the source as a target", 5},
                                        {"graph has: an unreachable vertex", 100}}}),
    graphs(2, 8), check_second_layer(repaired_threshold)};

const Claim filter_proof{
    proposition_b4.repaired("reach.threshold_every_weight",
                            "At one coordinate, σ_ε with ε = 1/(4m) keeps a weight of at least "
                            "1/(√3·|I_c|), and drops noise alone.",
                            {.domain = "any |I_c| ≤ m and any noise up to 1/(16m), for m up to "
                                       "100. With m = n_max², that is 10 vertices"}),
    for_all("m", gen::every_natural(1, 100))
        .proved_in(Solver(NumberSystem::real()))
        .with_unknowns("(weight, noise, |I_c|)", 3),
    [](std::size_t edges, const Solver& solver, const SymbolicVector& x) {
      const Model m{1, 1, frequencies(2)};
      const Rational epsilon = repaired_threshold({.edges = std::vector<Digraph::Edge>(edges)});
      solver.assume(are_within({x[2]}, 1, edges) && are_within({16 * edges * x[1]}, -1, 1));
      solver.assume(x[0] == 0 || x[0] * x[2] * sqrt(Real(3)) >= 1);
      SymbolicVector h(m.layout.width());
      h[0] = x[0] + x[1];
      expect_equal(solver, {"Proposition B.4"},
                   {evaluate(m.second_layer(epsilon).feed_forward, h, solver)[0]},
                   {choose(x[0] == 0, 0, 1)});
    }};

// Both layers, on their own thoughts.
void check_decoding(const Transformer& model, const Pass& pass, const NumberSystem& numbers,
                    bool checks_thoughts) {
  const Digraph& g = pass.g;
  const Symbol expected = reachable_candidate(g);
  Decoder decoder(model, numbers, Engine::reference);
  for (const Symbol token : pass.prompt) decoder.feed(token);
  for (std::size_t c = 1; c <= pass.thoughts; ++c, decoder.think()) {
    if (checks_thoughts)
      expect_equal({"Lemma 2", c}, model.layout, decoder.latest().hidden(),
                   pass.m.superposition(reached(g, c)));
  }
  expect_equal({"Theorem 1"}, decoder.feed(g.vertices + answer), expected);
}

// With a model for this graph's n, m and T. C = n passes any diameter.
auto check_theorem(ThresholdOf threshold, bool checks_thoughts, std::size_t d_pe = 2) {
  return [=](const NumberSystem& numbers, const Digraph& g) {
    reachable_candidate(g);
    RC_PRE(root_has_an_edge(g));
    const Pass pass{g, g.vertices, d_pe};
    check_decoding(pass.m.with({pass.m.first_layer(), pass.m.second_layer(threshold(g))}), pass,
                   numbers, checks_thoughts);
  };
}

const Topic theorem_1{"zhu", {"Lemma 2", "Theorem 1"}};

const Claim printed_theorem{
    theorem_1.reading("reach.printed_answer_refuted",
                      "After n thoughts, the printed model names the reachable candidate.",
                      {.fails_at = {"Theorem 1"}, .control = "reach.answer", .shrink_budget = 20}),
    graphs(7, 7), check_theorem(printed_threshold, false)};

const Claim repaired_theorem{
    theorem_1.repaired("reach.answer", "With 1/(4m), every thought is exact, and the answer right.",
                       {.cases = 60}),
    graphs(2, 7), check_theorem(repaired_threshold, true)};

// Theorem 1 asks for one θ. This one depends on n_max = 3 and T_max alone, with m = n_max².
Transformer model_for_three_vertices() {
  const Model m{3, 28, frequencies(2)};  // T_max allows 6 edges and 3 thoughts
  return m.with({m.first_layer(), m.second_layer(Rational(1, 4 * 9))});
}

std::vector<Digraph> tasks_on_three_vertices() {
  const std::vector<Digraph::Edge> pairs{{0, 1}, {0, 2}, {1, 0}, {1, 2}, {2, 0}, {2, 1}};
  std::vector<Digraph> all;
  for (const Word& is_edge : all_words(2, pairs.size())) {
    Digraph g{3};
    for (std::size_t e = 0; e < pairs.size(); ++e) {
      if (is_edge[e] == 1) g.edges.push_back(pairs[e]);
    }
    for (const Word& named : all_words(3, 3)) {
      g.source = named[0];
      g.targets = {named[1], named[2]};
      if (root_has_an_edge(g) && reaches(g, named[1]) != reaches(g, named[2])) all.push_back(g);
    }
  }
  return all;
}

const Claim one_model{
    theorem_1.repaired(
        "reach.one_model",
        "With m = n_max², one θ gives exact thoughts and the right answer on every graph.",
        {.domain = "every graph on n_max = 3 vertices without loops, with its edges in "
                   "order, every root that has an edge, and every pair of candidates"}),
    in_reals().with("graph", tasks_on_three_vertices),
    [](const NumberSystem& numbers, const Digraph& g) {
      RC_PRE(g.vertices == 3U && g.edges.size() <= 6U && root_has_an_edge(g));
      check_decoding(model_for_three_vertices(), {g, 3}, numbers, true);
    }};

// The task is then trivial, so this is no fault.
const Claim root_without_edge{
    theorem_1.reading("reach.root_without_edge_refuted",
                      "The printed model also names a root that is a candidate and has no edge.",
                      {.fails_at = {"Theorem 1"}, .control = "reach.answer"}),
    graphs(2, 4), [](const NumberSystem& numbers, const Digraph& g) {
      RC_PRE(!root_has_an_edge(g));
      const Pass pass{g, 1};
      check_decoding(pass.m.with({pass.m.first_layer(), pass.m.second_layer(printed_threshold(g))}),
                     pass, numbers, false);
    }};

const auto sized = [](auto&, std::size_t n) { return gen::digraph({n, n}); };
const Claim in_floats{
    theorem_1.repaired("reach.floats_refuted", "With d_PE = 8, it works in bfloat16 and float32.",
                       {.fails_at = {"Theorem 1"}, .control = "reach.answer"}),
    in_any_of({NumberSystem::bfloat16(), NumberSystem::float32()})
        .with("n", gen::natural(3, 5))
        .with("graph", sized),
    [](const NumberSystem& numbers, std::size_t, const Digraph& g) {
      check_theorem(repaired_threshold, false, 8)(numbers, g);
    }};

}  // namespace
}  // namespace lemmacheck::zhu
