// The instances of Theorems 3.5 and 3.6.

#include <lemmacheck.hpp>

#include "ctest/mutants/instances.hpp"

namespace lemmacheck::mutants {
namespace {

struct Example {
  std::string name;
  Graph graph;
  bool is_exact = false;
  Distortion distortion;
};

std::vector<Example> examples() {
  const Function negation = function_of(Family::logical_not);
  Graph inhibit{.inputs = 2};
  inhibit.outputs = {
      inhibit.add_gate(function_of(Family::logical_and), {1, inhibit.add_gate(negation, {2})})};

  // A constant, a repeated argument, one function at two arities, and outputs out of order.
  Graph sums{.alphabet = 3, .inputs = 1};
  const Node twice = sums.add_gate(function_of(Family::sum), {1, 1});
  const Node two = sums.add_gate(constant_function(2), {});
  const Node copy = sums.add_gate(function_of(Family::sum), {twice});
  sums.outputs = {sums.add_gate(function_of(Family::sum), {copy, two}), 1};

  Graph chain{.inputs = 1};
  chain.outputs = {chain.add_gate(negation, {chain.add_gate(negation, {1})}), 2};

  const Distortion awkward{.right = {{2, 3}, 3}, .wrong = {{1, 3}, -1, {1, 4}}};
  return {{"x1 and not x2", inhibit},
          {"sums modulo 3", sums, true, awkward},
          {"two nots", chain, false, awkward}};
}

using Vectors = std::vector<Vector> (*)(const Transformer&, const Computation&,
                                        const NumberSystem&);

std::vector<Instance> instances(int (*precision)(const Graph&), Vectors vectors) {
  std::vector<Instance> all;
  for (const Example& example : examples()) {
    const NumberSystem numbers =
        example.is_exact ? NumberSystem::exact() : NumberSystem::fixed(precision(example.graph));
    Instance& instance = all.emplace_back(Instance{example.name});
    for (const Word& x : all_words(example.graph.alphabet, example.graph.inputs)) {
      const Computation c{example.graph, x};
      instance.inputs.push_back({{c, numbers, example.distortion}, [=](const Weights& weights) {
                                   return vectors(std::get<Transformer>(weights), c, numbers);
                                 }});
    }
  }
  return all;
}

// Every position of a free decode, the prompt included.
std::vector<Vector> cot_vectors(const Transformer& model, const Computation& c,
                                const NumberSystem& numbers) {
  CotProgram program = compile_cot(c.graph);
  program.model = model;
  std::vector<Vector> all;
  run(program, c.input, numbers,
      {Engine::reference, [&](Position, const Trace& trace) { append_vectors(all, trace); }});
  return all;
}

template <Latent kind>
std::vector<Vector> latent_vectors(const Transformer& model, const Computation& c,
                                   const NumberSystem& numbers) {
  LatentProgram program = compile_latent(c.graph, kind);
  program.model = model;
  std::vector<Vector> all;
  run(program, c.input, numbers,
      {Engine::reference,
       [&](std::size_t, Position, const Trace& trace) { append_vectors(all, trace); }});
  return all;
}

}  // namespace

std::vector<Graph> example_graphs() {
  std::vector<Graph> graphs;
  for (const Example& example : examples()) graphs.push_back(example.graph);
  return graphs;
}

void append_vectors(std::vector<Vector>& vectors, const Trace& trace) {
  vectors.push_back(trace.embedding);
  for (const LayerTrace& layer : trace.layers)
    vectors.insert(vectors.end(), {layer.after_attention, layer.after_feed_forward});
  vectors.push_back(trace.logits);
}

std::vector<Construction> compilers() {
  return {{"chain of thought",
           {"cot.line_50", "cot.embedding", "cot.head_vectors", "cot.retrieval", "cot.routing",
            "cot.output_layer", "cot.decode"},
           instances(cot_precision, cot_vectors)},
          {"looped",
           {"looped.invariant", "looped.inner_states", "looped.gathering", "looped.answer"},
           instances(latent_precision, latent_vectors<Latent::looped>)},
          {"coconut",
           {"coconut.invariant", "coconut.inner_states", "coconut.gathering", "coconut.answer"},
           instances(latent_precision, latent_vectors<Latent::coconut>)}};
}

}  // namespace lemmacheck::mutants
