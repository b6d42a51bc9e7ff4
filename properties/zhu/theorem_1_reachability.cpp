// Lemma 2 and Theorem 1: thought c is the superposition of V_c, and <A> measures the last one.

#include "properties/zhu/task.hpp"

namespace lemmacheck::zhu {
namespace {

const Topic theorem_1{"zhu", {"Lemma 2", "Theorem 1"}};

enum class Checks { answer_only, thoughts_too };

// Runs both layers, and feeds back the thoughts that they give.
void check_decoding(const Transformer& model, const Pass& pass, const NumberSystem& numbers,
                    Checks checks) {
  const Digraph& g = pass.g;
  Decoder decoder(model, numbers, Engine::reference);
  for (const Symbol token : pass.prompt) decoder.feed(token);
  for (std::size_t c = 1; c <= pass.thoughts; ++c) {
    if (checks == Checks::thoughts_too)
      expect_equal({"Lemma 2", pass.prompt.size() + c - 1}, model.layout, decoder.hidden(),
                   pass.m.superposition(reached(g, c)));
    decoder.think();
  }
  const Symbol reachable = reaches(g, g.targets[0]) ? g.targets[0] : g.targets[1];
  expect_equal({"Theorem 1"}, decoder.feed(g.vertices + answer), reachable);
}

// The model is built for this graph's n, m and T. It takes C = n thoughts, which is above any
// distance.
auto check_theorem(ThresholdOf threshold, Checks checks, std::size_t d_pe = 2) {
  return [=](const NumberSystem& numbers, const Digraph& g) {
    assume_the_promise(g);
    RC_PRE(root_has_an_edge(g));
    const Pass pass{g, g.vertices, d_pe};
    check_decoding(pass.m.whole(threshold(g)), pass, numbers, checks);
  };
}

const Claim printed_theorem{
    theorem_1.printed("reach.printed_answer_refuted",
                      "After n thoughts, the printed model names the reachable candidate.",
                      {.fails_at = {"Theorem 1"}, .control = "reach.answer", .shrink_budget = 20}),
    graphs(7, 7), check_theorem(printed_threshold, Checks::answer_only)};

const Claim repaired_theorem{
    theorem_1.repaired("reach.answer", "With 1/(4m), every thought is exact, and the answer right.",
                       {.cases = 60}),
    graphs_with_an_edge(2, 7), check_theorem(repaired_threshold, Checks::thoughts_too)};

// Theorem 1 asks for one θ. This one depends on n_max = 3 and T_max alone, with m = n_max².
Transformer model_for_three_vertices() {
  const Model m{3, 28, frequencies(2)};  // T_max allows 6 edges and 3 thoughts
  return m.whole(Rational(1, 4 * 9));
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
      assume_the_promise(g);
      RC_PRE(g.vertices == 3U && g.edges.size() <= 6U && root_has_an_edge(g));
      check_decoding(model_for_three_vertices(), {g, 3}, numbers, Checks::thoughts_too);
    }};

// Five vertices have all 20 edges among them, and one more edge leads to a sixth. So 21 edges start
// in V_1, and only one of them enters that vertex. The seventh cannot be reached.
std::vector<Digraph> cliques_with_an_exit() {
  Digraph clique{7};
  for (const Word& pair : all_words(5, 2)) {
    if (pair[0] != pair[1]) clique.edges.push_back({pair[0], pair[1]});
  }
  std::vector<Digraph> all;
  for (Symbol exit = 1; exit < 5; ++exit) {
    Digraph g = clique;
    g.edges.push_back({exit, 5});
    g.targets = {5, 6};
    all.push_back(g);
    g.targets = {6, 5};
    all.push_back(g);
  }
  return all;
}

// One θ for n_max = 7. T_max allows all 42 edges and 7 thoughts.
auto check_one_model(const Rational& threshold) {
  return [=](const NumberSystem& numbers, const Digraph& g) {
    assume_the_promise(g);
    RC_PRE(g.vertices == 7U && root_has_an_edge(g));
    const Model m{7, 140, frequencies(2)};
    check_decoding(m.whole(threshold), {g, 7}, numbers, Checks::thoughts_too);
  };
}
constexpr const char* cliques_domain = "eight graphs of 7 vertices and 21 edges";

const Claim one_printed_model{
    theorem_1.printed(
        "reach.one_model_dense_refuted",
        "With ε = 1/(4·n_max), one θ gives exact thoughts on dense graphs.",
        {.fails_at = {"Lemma 2"}, .control = "reach.one_model_dense", .domain = cliques_domain}),
    in_reals().with("graph", cliques_with_an_exit), check_one_model({1, 4 * 7})};

const Claim one_repaired_model{
    theorem_1.repaired(
        "reach.one_model_dense",
        "With m = n_max², one θ gives exact thoughts and the right answer on dense graphs.",
        {.domain = cliques_domain}),
    in_reals().with("graph", cliques_with_an_exit), check_one_model({1, 4 * 49})};

// The root loses its edges, and takes the place of the reachable candidate.
Digraph with_a_lone_root(Digraph g) {
  g.targets[reaches(g, g.targets[0]) ? 0 : 1] = g.source;
  std::erase_if(g.edges, [&](const Digraph::Edge& e) { return e.from == g.source; });
  return g;
}

// The task is then trivial, so this is no fault.
const Claim root_without_edge{
    theorem_1.reading("reach.root_without_edge_refuted",
                      "The printed model also names a root that is a candidate and has no edge.",
                      {.fails_at = {"Theorem 1"}, .control = "reach.answer"}),
    in_reals().with("graph", rc::gen::map(gen::digraph({2, 4}), with_a_lone_root)),
    [](const NumberSystem& numbers, const Digraph& g) {
      assume_the_promise(g);
      RC_PRE(!root_has_an_edge(g));
      const Pass pass{g, 1};
      check_decoding(pass.m.whole(printed_threshold(g)), pass, numbers, Checks::answer_only);
    }};

const Claim in_floats{
    theorem_1.repaired("reach.floats_refuted",
                       "With d_PE = 8, it works in bfloat16, float16 and float32.",
                       {.fails_at = {"Theorem 1"}, .control = "reach.answer"}),
    in_any_of({NumberSystem::bfloat16(), NumberSystem::float16(), NumberSystem::float32()})
        .with("n", gen::natural(3, 5))
        .with("graph",
              [](auto&, std::size_t n) {
                return gen::digraph({n, n});
              }),
    [](const NumberSystem& numbers, std::size_t, const Digraph& g) {
      expect_defined("Theorem 1", [&] {
        check_theorem(repaired_threshold, Checks::answer_only, 8)(numbers, g);
      });
    }};

}  // namespace
}  // namespace lemmacheck::zhu
