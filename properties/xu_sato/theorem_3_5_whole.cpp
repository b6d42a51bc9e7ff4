// Theorem 3.5 of Xu and Sato, repaired and whole: chain of thought emits the value of each node in
// turn, and so it ends with the graph's outputs, which are its last nodes.
//
// The graph, its input, its functions' tables, the precision and the number of steps are all
// unknown. The model is `cot_model` with `cot_position` and `lookup_table_of`, which are the
// functions that `compile_cot` calls.

#include "properties/under_test.hpp"
#include "properties/xu_sato/notation.hpp"
#include "prove/kernel/codes.hpp"

namespace lemmacheck::xu_sato {
namespace {

constexpr std::size_t most_functions = 4;
constexpr std::size_t most_arguments = 3;

std::size_t rows_of(std::size_t symbols, std::size_t arity) {
  return all_words(symbols, arity).size();
}

std::size_t all_rows(std::size_t symbols, const Word& arities) {
  std::size_t rows = 0;
  for (const std::size_t arity : arities) rows += rows_of(symbols, arity);
  return rows;
}

// A graph as the model sees it. Position j of each word describes the node v_(j+1), and is ignored
// if that is an input.
struct AnyGraph {
  std::size_t symbols;
  Word arities;
  RealVector tables;  // of all the functions, one after another
  AnyWord functions;
  std::array<AnyWord, most_arguments> predecessors;
  Real inputs;

  RealVector table(std::size_t f) const {
    const Word earlier(arities.begin(), arities.begin() + static_cast<std::ptrdiff_t>(f));
    return slice(tables, {all_rows(symbols, earlier), rows_of(symbols, arities[f])});
  }

  // The definition of a node's value: its function, applied to the values of its predecessors.
  Real value_after(const Real& j, const AnyWord& values) const {
    Real value;
    for (std::size_t f = 0; f < arities.size(); ++f) {
      RealVector arguments;
      for (std::size_t k = 0; k < arities[f]; ++k)
        arguments.push_back(values[predecessors.at(k)[j]]);
      value = choose(functions[j] == f, looked_up(table(f), symbols, arguments), value);
    }
    return value;
  }

  Formula has_the_values(const AnyWord& values) const {
    return all_up_to(values.length() - 1, [&](const Real& j) {
      return j < inputs || values[j + 1] == value_after(j, values);
    });
  }

  CotStream stream() const { return cot_stream(symbols, arities, 1); }

  Transformer model(const NumberSystem& numbers) const {
    const CotStream h = stream();
    std::vector<FeedForward> networks;
    for (std::size_t f = 0; f < arities.size(); ++f)
      networks.push_back(lookup_table_of(symbols, arities[f], table(f)));
    Transformer weights = cot_model(h, networks, numbers.bits());

    const auto position = [*this, h](const Real& j, const Real&) {
      const Formula is_a_gate = j >= inputs;
      const Real arity = looked_up(arities, arities.size(), {functions[j]});
      return cot_position(h, j, choose(is_a_gate, functions[j], arities.size()),
                          choose(is_a_gate, arity, 0),
                          {predecessors[0][j], predecessors[1][j], predecessors[2][j]});
    };
    weights.positions = {{h.label.through(h.predecessors), position}};
    return weights;
  }
};

void evaluates_the_graph(std::size_t symbols, const Word& arities, const NumberSystem& numbers,
                         const RealVector& tables, const AnyWord& functions, const AnyWord& first,
                         const AnyWord& second, const AnyWord& third, const Real& n,
                         const AnyWord& values, const Real& node) {
  const AnyGraph graph{symbols, arities, tables, functions, {first, second, third}, n};
  const Real& size = values.length();
  RC_PRE(size - 1 <= numbers.largest() && n <= numbers.largest());  // each position is below 2^s
  RC_PRE(graph.has_the_values(values));

  // Head k selects predecessor k, or position 1 where there is none.
  const CotStream h = graph.stream();
  std::vector<Hint> hints;
  for (std::size_t k = 0; k < h.heads; ++k) {
    hints.push_back(selects([&, k](const Real& j) {
      const Formula has_one = j >= n && k < looked_up(arities, arities.size(), {functions[j]});
      return choose(has_one, graph.predecessors.at(k)[j], 1);
    }));
  }
  const AnyWord input(n, [&](const Real& j) { return values[j]; });
  const AnyWord of_the_gates(size - n, [&](const Real& t) { return values[n + t]; });
  const AnyWord tokens = chain_of_thought(under_test(graph.model(numbers)), input, size - n,
                                          numbers, of_the_gates, hints, h.codes());
  expect_equal({"Eq. 54"}, choose(node > n, tokens[node - n], input[node]), values[node]);
}

// Few words are the values of a graph. So a concrete run draws an input, and evaluates the graph.
rc::Gen<Word> values_of_the_nodes(std::size_t symbols, const Word& arities, const NumberSystem&,
                                  const RealVector& tables, const AnyWord& functions,
                                  const AnyWord& first, const AnyWord& second, const AnyWord& third,
                                  const Real& n) {
  const AnyGraph words{symbols, arities, tables, functions, {first, second, third}, n};
  Graph graph{.alphabet = symbols, .inputs = detail::as_count(n)};
  for (std::size_t f = 0; f < arities.size(); ++f) {
    Table table{arities[f]};
    for (const Real& value : words.table(f)) table.values.push_back(detail::as_count(value));
    graph.functions.push_back({"f" + std::to_string(f), table});
  }
  for (Position j = graph.inputs; j < functions.length(); ++j) {
    Gate& gate = graph.gates.emplace_back(Gate{detail::as_count(functions[j])});
    for (std::size_t k = 0; k < arities[gate.function]; ++k)
      gate.arguments.push_back(detail::as_count(words.predecessors.at(k)[j]));
  }
  return rc::gen::map(gen::word(symbols, graph.inputs),
                      [=](const Word& input) { return node_values(graph, input); });
}

auto graphs(const Cases<std::size_t, Word>& shapes) {
  return shapes.proved_in(Solver::every_precision(2))
      .with_tokens("tables", all_rows, [](std::size_t symbols) { return symbols; })
      .with_word("functions", [](auto&, const Word& arities) { return arities.size(); })
      .with_pointers("first predecessors")
      .with_pointers("second predecessors")
      .with_pointers("third predecessors")
      .with_position("inputs")
      .with_word(
          "values", [](std::size_t symbols) { return symbols; }, values_of_the_nodes)
      .with_position("node");
}

std::vector<Word> every_list_of_arities() {
  std::vector<Word> lists;
  for (std::size_t functions = 1; functions <= most_functions; ++functions)
    std::ranges::copy(all_words(most_arguments + 1, functions), std::back_inserter(lists));
  return lists;
}

constexpr const char* statement =
    "For every s ≥ 2 and every graph with a gate and up to 2^s nodes, chain of thought emits the "
    "value of each node in turn, and so ends with the outputs.";

const Claim whole{
    theorem_3_5.repaired("cot.whole_theorem", {54}, statement,
                         {.domain = "every s ≥ 2, graph, table, input and number of steps, for "
                                    "functions of the arities (0, 1, 2, 3) on 2 symbols, "
                                    "(2, 1) on 3, and (1, 2) on 4"}),
    graphs(for_all("|Σ|", Word{2, 3, 4})
               .with("arities",
                     [](std::size_t symbols) {
                       return std::vector<Word>{
                           std::array<Word, 3>{{{0, 1, 2, 3}, {2, 1}, {1, 2}}}.at(symbols - 2)};
                     })),
    evaluates_the_graph};

const Claim every_shape{
    theorem_3_5.repaired("cot.whole_theorem_all_arities", {54}, statement,
                         {.domain = "every s ≥ 2, graph, table, input and number of steps, on up "
                                    "to 4 symbols, with up to 4 functions of up to 3 arguments",
                          .is_long = true}),
    graphs(for_all("|Σ|", Word{1, 2, 3, 4}).with("arities", every_list_of_arities)),
    evaluates_the_graph};

// The proof needs no such test, but a reader may want to see that its words describe a real graph.
void describes_the_compiled_model(const Computation& given) {
  const Graph graph = normalise_for_cot(given.graph);
  RC_PRE(!graph.gates.empty());
  Word arities;
  RealVector tables;
  for (const Operation& f : operations_of(graph)) {
    arities.push_back(f.arity);
    for (const Word& row : all_words(f.alphabet, f.arity)) tables.emplace_back(f(row));
  }
  Word functions(graph.size());
  std::vector<Word> predecessors(most_arguments, Word(graph.size(), 1));
  for (Position j = graph.inputs; j < graph.size(); ++j) {
    const Gate& next = graph.gate(j + 1);
    functions[j - 1] = next.function;
    for (std::size_t k = 0; k < next.arguments.size(); ++k)
      predecessors.at(k)[j - 1] = next.arguments[k];
  }
  const AnyGraph words{graph.alphabet,
                       arities,
                       tables,
                       functions,
                       {predecessors[0], predecessors[1], predecessors[2]},
                       graph.inputs};
  expect_true({"the values"}, words.has_the_values(
                                  node_values(graph, given.input.empty() ? Word{0} : given.input)));

  const CotProgram program = compile_cot(given.graph);
  const NumberSystem numbers = NumberSystem::fixed(program.precision);
  const Transformer proved = detail::with_binary_codes(words.model(numbers), words.stream().codes(),
                                                       numbers, graph.size() - 1);
  RC_ASSERT(detail::notation(proved) == detail::notation(program.model));
}

const Claim is_about_the_compiler{
    theorem_3_5.library("cot.whole_theorem_has_the_compiled_weights",
                        "On a concrete graph, the model of the whole theorem's proof is the one "
                        "that the compiler gives.",
                        {.cases = 100}),
    for_all("graph",
            gen::computation({.alphabet = {1, 4}, .nodes = {1, 16}, .max_arity = most_arguments})),
    describes_the_compiled_model};

}  // namespace
}  // namespace lemmacheck::xu_sato
