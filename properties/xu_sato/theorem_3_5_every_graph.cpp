// Theorem 3.5, the induction step, proved for every s and every graph at once.
//
// A graph and a correct prefix are what the model is fed at each position j: the value of v_j, and
// the label and the predecessors of v_(j+1). Here those are unknown words. The compiler's layers
// depend only on |Σ| and the arities, and on the functions' networks.

#include "properties/xu_sato/cot_trial.hpp"
#include "prove/kernel/codes.hpp"

namespace lemmacheck::xu_sato {
namespace {

// The blocks of (36) with one coordinate for each code, from a graph that uses each function once.
CotPlan plan_of_shape(std::size_t symbols, const Word& arities) {
  Graph graph{.alphabet = symbols, .inputs = 1};
  for (const std::size_t arity : arities) {
    const Table any_table{arity, Word(all_words(symbols, arity).size())};
    graph.add_gate({std::to_string(graph.functions.size()), any_table},
                   std::vector<Node>(arity, 1));
  }
  return plan_cot(graph, 1);
}

std::vector<Coordinate> codes_in(const CotPlan& plan) {
  std::vector<Coordinate> codes{plan.position[0]};
  for (std::size_t h = 0; h < plan.heads; ++h) codes.push_back(plan.predecessor(h)[0]);
  return codes;
}

// e(x), or zeros if x is no symbol.
RealVector e(const Real& x, std::size_t symbols) {
  RealVector code;
  for (Symbol c = 0; c < symbols; ++c) code.emplace_back(x == c);
  return code;
}

// Only one position's layers 2 and 3 matter, where network j is run on one input. The claim checks
// that this input is right. So any network that meets (12) gives what some constant z_j does.
Approximator giving(const RealVector& z) {
  return [=](const Operation& f) {
    Terms writes;
    for (Symbol c = 0; c < f.alphabet; ++c)
      writes.push_back({c, z[std::stoul(f.function.name) * f.alphabet + c]});
    FeedForward network = FeedForward::empty(f.arity * f.alphabet, f.alphabet);
    network.add_unit({}, 1, writes);
    return network;
  };
}

// `results` has f_j(the first C_j predecessors) for each j, which an unknown table leaves open.
void check_step(std::size_t symbols, const Word& arities, const NumberSystem& numbers,
                const AnyWord& values, const AnyWord& labels, const AnyWord& first,
                const AnyWord& second, const AnyWord& third, const Real& i,
                const RealVector& results, const RealVector& z) {
  RC_PRE(values.length() <= numbers.largest());  // so each position is below 2^s
  RC_PRE(labels[i] < arities.size());            // the label after the last is an input's
  RC_PRE(are_symbols(results, symbols));
  for (std::size_t k = 0; k < z.size(); ++k)  // (12)
    RC_PRE(Formula(choose(results[k / symbols] == k % symbols, 3 * z[k] >= 2, 3 * z[k] <= 1)));

  const CotPlan plan = plan_of_shape(symbols, arities);
  const std::array predecessors{first, second, third};
  Transformer model = under_test(detail::cot_layers(plan, giving(z), numbers.bits()));
  model.positions = {
      {plan.label, [&](const Real& j, const Real&) { return e(labels[j], arities.size()); }},
      {plan.position, [](const Real& j, const Real&) { return j; }}};
  std::vector<Hint> hints;
  for (std::size_t h = 0; h < plan.heads; ++h) {
    const auto predecessor = [&, h](const Real& j) { return predecessors.at(h)[j]; };
    model.positions.push_back(
        {plan.predecessor(h), [=](const Real& j, const Real&) { return predecessor(j); }});
    model.layers[0].heads[h].mask = Mask::causal;
    hints.push_back(selects(predecessor));
  }
  const Trace trace = encode_at(model, values, i, numbers, hints, codes_in(plan));

  Real next_value;
  for (std::size_t j = 0; j < arities.size(); ++j) {
    std::vector<RealVector> arguments;
    for (std::size_t h = 0; h < arities[j]; ++h)
      arguments.push_back(e(values[predecessors.at(h)[i]], symbols));
    expect_equal({"Eq. 46"}, slice(trace.after(1), plan.arguments_of[j]), joined(arguments));
    next_value = choose(labels[i] == j, results[j], next_value);
  }
  for (Symbol c = 0; c < symbols; ++c)
    expect_equal({"Eq. 52"}, trace[plan.token][c], next_value == c);
  expect_equal({"Eq. 53"}, trace.logits, trace[plan.token]);
}

auto graphs_of(const Word& alphabets, const std::vector<Word>& arities) {
  const auto functions = [](std::size_t, const Word& of_each) { return of_each.size(); };
  return for_all("|Σ|", alphabets)
      .with("arities", arities)
      .proved_in(Solver::every_precision(2))
      .with_word("values", [](std::size_t symbols) { return symbols; })
      .with_word("labels", [=](std::size_t symbols,
                               const Word& of_each) { return functions(symbols, of_each) + 1; })
      .with_pointers("first predecessors")
      .with_pointers("second predecessors")
      .with_pointers("third predecessors")
      .with_position("i")
      .with_unknowns("results", functions)
      .with_unknowns("z", [=](std::size_t symbols, const Word& of_each) {
        return functions(symbols, of_each) * symbols;
      });
}

const Claim every_graph{
    theorem_3_5.repaired("cot.every_graph", {46, 52, 53},
                         "For every s ≥ 2 and every graph of up to 2^s nodes, the step after a "
                         "correct prefix gives exactly e(v_(n+k+1)(x)).",
                         {.domain = "s, the graph, its values, the step, the tables and the "
                                    "networks' outputs unknown; |Σ| from 1 to 4, "
                                    "with functions of the arities (3, 3, 3, 3), (0, 1, 2, 3) and "
                                    "(2, 1). The first takes any graph of up to 4 functions "
                                    "and a fan-in of 3, once unused functions and arguments are "
                                    "added. The induction itself is left to prose"}),
    graphs_of({1, 2, 3, 4}, {{3, 3, 3, 3}, {0, 1, 2, 3}, {2, 1}}), check_step};

// Each row of each matrix, and each vector. The zero columns of an open matrix do not count.
std::vector<Terms> nonzero_weights(const Transformer& model) {
  std::vector<Terms> rows;
  for_each_tensor(model, [&]<class Tensor>(const TensorPlace& place, const Tensor& tensor) {
    if constexpr (std::is_same_v<Tensor, Matrix>) {
      for (std::size_t i = 0; i < place.rows; ++i) rows.push_back(tensor.row(i));
    } else {
      for (const Real& weight : tensor) rows.push_back({{0, weight}});
    }
  });
  return rows;
}

const Claim one_bit_stands_for_all{
    theorem_3_5.library("cot.codes_repeat_one_bit",
                        "The compiler's layers at any s are those for codes of one bit, with that "
                        "bit repeated s times.",
                        {.cases = 200}),
    fixed_point_trials(), on_trial([](const Trial& trial) {
      const int s = trial.plan.precision;
      const CotPlan narrow = plan_cot(trial.plan.graph, 1);
      const Transformer repeated =
          detail::widened(detail::cot_layers(narrow, trial.approximator, s), codes_in(narrow),
                          trial.plan.position.size);
      expect_true({"Eq. 39"}, nonzero_weights(repeated) == nonzero_weights(trial.model));
    })};

}  // namespace
}  // namespace lemmacheck::xu_sato
