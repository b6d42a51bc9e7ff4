// Propositions B.1 to B.4: what each sublayer gives, on the input that the one before it promises.

#include "properties/under_test.hpp"
#include "properties/zhu/task.hpp"

namespace lemmacheck::zhu {
namespace {

const Topic propositions_b1_b2{"zhu", {"Proposition B.1", "Proposition B.2"}};
const Topic proposition_b3{"zhu", {"Proposition B.3"}};
const Topic proposition_b4{"zhu", {"Proposition B.4"}};

void check_first_layer(const NumberSystem& numbers, const Digraph& g) {
  assume_the_promise(g);
  const Pass pass{g, 2};
  const Transformer model = pass.m.with({pass.m.first_layer()});
  std::vector<RealVector> inputs;
  for (Position i = 1; i <= pass.m.length; ++i) inputs.push_back(pass.input_at(i));
  const std::vector<Trace> traces = encode_vectors(model, inputs, numbers);

  const std::vector<std::pair<Special, Position>> choosers{
      {edge, 2}, {edge, 1}, {reasoning, 2}, {reasoning, 1}, {answer, 1}};
  const Real epsilon = 1 / (2 * sqrt(Real(g.vertices)));
  for (Position i = 1; i <= traces.size(); ++i) {
    for (std::size_t h = 1; h <= choosers.size(); ++h) {
      const auto [x, l] = choosers[h - 1];
      const Position target = pass.holds(i, x) ? i - l : 1;
      const RealVector weights = attention_weights(model, traces, 1, h, i, numbers);
      expect_at_least({"Proposition B.1", i}, weights[target - 1], 1 - epsilon / 5);
    }
    expect_equal({"Proposition B.2", i}, model.layout, traces[i - 1].hidden(),
                 pass.after_first_layer(i));
  }
}

const Claim first_layer{
    propositions_b1_b2.printed("reach.first_layer",
                               "Each chooser is right, and layer 1 gives the listed vectors.",
                               {.cases = 100, .covers = {{"graph has: no edge", 19}}}),
    graphs(2, 5), check_first_layer};

// The vertex that each edge from V_c enters, once for each edge.
Word entered_from(const Digraph& g, std::size_t c) {
  Word entered;
  for (const Digraph::Edge& e : g.edges) {
    if (reaches(g, e.from, c)) entered.push_back(e.to);
  }
  return entered;
}

void check_second_attention(const NumberSystem& numbers, const Digraph& g) {
  assume_the_promise(g);
  RC_PRE(root_has_an_edge(g));
  const Pass pass{g, 2};
  const Rational epsilon = printed_threshold(g);
  const std::vector<Trace> traces = pass.run_second_layer(epsilon, numbers);

  const auto expect_gain = [&](Position i, const Word& vertices, const Real& weight) {
    RealVector expected = pass.after_first_layer(i);
    for (const Symbol v : vertices) expected[v] += weight;
    expect_near({"Proposition B.3", i}, traces[i - 1].layers[0].after_attention, expected,
                epsilon / 4);
  };
  for (std::size_t c = 0; c <= pass.thoughts; ++c) {
    const Word entered = entered_from(g, c);
    expect_gain(pass.prompt.size() + c, entered, 1 / (sqrt(Real(3)) * entered.size()));
  }
  expect_gain(pass.m.length, g.targets, 1 / sqrt(Real(3)));
}

const Claim second_attention{
    proposition_b3.printed(
        "reach.second_attention",
        "A thought gains each edge that starts in V_c, with the weight 1/(√3·their number).",
        {.cases = 300}),
    graphs_with_an_edge(2, 6), check_second_attention};

// σ_ε keeps each vertex of V_(c+1), at the position of thought c.
void expect_none_lost(const Digraph& g, std::size_t c, Position i, const Trace& trace,
                      const Rational& epsilon) {
  for (const Symbol v : reached(g, c + 1)) {
    if (trace.hidden()[v] > 0) continue;
    std::ostringstream expected;
    expected << "vertex " << v << " in [t_" << c + 1 << ']';
    std::ostringstream context;
    context << "\nat c = " << c << ", " << entered_from(g, c).size()
            << " edges start in V_c = " << to_string(reached(g, c)) << "\nits λ is "
            << trace.layers[0].after_attention[v] << ", below ε = " << epsilon;
    throw Mismatch({"Proposition B.4, σ_ε", i}, {}, expected.str(), "lost", context.str());
  }
}

auto check_second_layer(ThresholdOf threshold) {
  return [=](const NumberSystem& numbers, const Digraph& g) {
    assume_the_promise(g);
    RC_PRE(root_has_an_edge(g));
    const Pass pass{g, g.vertices - 2};
    const Model& m = pass.m;
    const std::vector<Trace> traces = pass.run_second_layer(threshold(g), numbers);
    for (std::size_t c = 0; c <= pass.thoughts; ++c) {
      const Position i = pass.prompt.size() + c;
      expect_none_lost(g, c, i, traces[i - 1], threshold(g));
      expect_equal({"Proposition B.4", i}, m.layout, traces[i - 1].hidden(),
                   m.superposition(reached(g, c + 1)));
    }

    Word at_answer = reached(g, pass.thoughts);
    at_answer.insert(at_answer.end(), {g.targets[0], g.targets[1], g.vertices + answer});
    expect_equal({"Proposition B.4", m.length}, m.layout, traces.back().hidden(),
                 m.superposition(at_answer));
  };
}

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
    graphs_with_an_edge(2, 8), check_second_layer(repaired_threshold)};

// Proposition B.3 gives a vertex no weight, or at least 1/(√3·|I_c|), and adds some noise.
void check_filter(std::size_t vertices, const NumberSystem& numbers, const Real& edges,
                  const RealVector& values) {
  const Real& weight = values[0];
  const Real& noise = values[1];
  const Real& followed = values[2];
  RC_PRE(are_within({followed}, 1, edges) && are_within({16 * edges * noise}, -1, 1));
  RC_PRE(weight == 0 || weight * followed * sqrt(Real(3)) >= 1);

  const Model m{vertices, 1, frequencies(2)};
  const FeedForward filter = under_test(m.filter(threshold_for_edges(edges)));
  expect_each_coordinate_alone({"Proposition B.4"}, filter, {m.content, m.buffer_1});
  RealVector h(m.layout.width());
  h[0] = weight + noise;
  expect_equal({"Proposition B.4"}, evaluate(filter, h, numbers)[0], weight != 0);
}

const Claim filter_proof{
    proposition_b4.repaired("reach.threshold_every_size",
                            "At each vertex, σ_ε with ε = 1/(4m) keeps a weight of at least "
                            "1/(√3·|I_c|), and drops noise alone.",
                            {.domain = "m, |I_c| ≤ m, the weight and any noise up to 1/(16m) "
                                       "unknown; 1, 2, 3 and 100 vertices, at each of which every "
                                       "vertex is checked to stand alone with the same weights"}),
    for_all("n", Word{1, 2, 3, 100})
        .proved_in(Solver(NumberSystem::real()))
        .with_length("m")
        .with_unknowns("(weight, noise, |I_c|)", 3),
    check_filter};

const Claim filter_of_listed_sizes{
    proposition_b4.repaired(
        "reach.threshold_every_weight", "The same holds at one vertex, for each m in turn.",
        {.domain = "any |I_c| ≤ m and any noise up to 1/(16m), for m up to 100"}),
    for_all("m", gen::every_natural(1, 100))
        .proved_in(Solver(NumberSystem::real()))
        .with_unknowns("(weight, noise, |I_c|)", 3),
    [](std::size_t edges, const NumberSystem& numbers, const RealVector& values) {
      check_filter(1, numbers, edges, values);
    }};

}  // namespace
}  // namespace lemmacheck::zhu
