// The forward pass, on models small enough to work out by hand.

#include <gtest/gtest.h>
#include <lemmacheck.hpp>

#include "ctest/unit/errors.hpp"
#include "lib/model/detail/pass.hpp"
#include "lib/number/formula/substitution.hpp"

namespace lemmacheck::test {
namespace {

const NumberSystem exact = NumberSystem::exact();
const NumberSystem f2 = NumberSystem::fixed(2);

TEST(Matrix, FoldsInColumnOrderAndRoundsEveryStep) {
  const Vector ones = filled(3, 1);
  EXPECT_EQ(multiply(Matrix::of({{3, 3, -3}, {-3, 3, 3}}), ones, f2), (Vector{{3, 4}, 3}));
  EXPECT_EQ(multiply(Matrix::of({{3, 3, -3}}), ones, exact), Vector{3});
  // Each product 1/8 is a tie, and goes to 0 before the sum.
  EXPECT_EQ(multiply(Rational(1, 2) * Matrix::ones(1, 3), filled(3, {1, 4}), f2), Vector{0});
}

TEST(Matrix, KeepsOnlyNonzeroTermsInOrder) {
  Matrix matrix(1, 4);
  for (const Term& term : Terms{{3, 1}, {0, 2}, {1, 5}, {1, -5}})
    matrix.add(0, term.index, term.weight);
  EXPECT_EQ(matrix.row(0), (Terms{{0, 2}, {3, 1}}));
  EXPECT_TRUE(refuses([&] { matrix.add(0, 4, 1); }, "no entry (0, 4)"));
  EXPECT_TRUE(refuses(
      [] {
        block_matrix({{Matrix(1, 1), Matrix(2, 1)}});
      },
      "block (1, 1) is 1 × 1, but its place is 2 × 1"));
}

TEST(Matrix, HasNoEntryPastAClosedSide) {
  const Matrix closed = Matrix::identity(2);
  EXPECT_EQ(closed.at(1, 1), 1);
  EXPECT_THROW(closed.at(0, 2), std::out_of_range);
  EXPECT_THROW(closed.at(2, 0), std::out_of_range);
  EXPECT_THROW(Matrix().at(0, 0), std::out_of_range);

  const Matrix wide = Block{0, 2};
  EXPECT_EQ(wide.at(1, 7), 0);
  EXPECT_THROW(wide.at(2, 7), std::out_of_range);
  EXPECT_EQ(transposed(wide).at(7, 1), 0);
  EXPECT_THROW(transposed(wide).at(7, 2), std::out_of_range);
}

TEST(FeedForward, AddsTheBiasLastAndTheResidualAfterTheFold) {
  EXPECT_EQ(hidden_units({Matrix::of({{3, 3}}), {-3}, Matrix(1, 1)}, {1, 1}, f2), (Vector{{3, 4}}));
  // 3 + (3 − 3) is 3. Folding from the residual would give [3 + 3] − 3 = 3/4.
  EXPECT_EQ(apply_layer({Matrix(2, 1), {1, 1}, Matrix::of({{3, -3}})}, {3}, f2), Vector{3});
  EXPECT_TRUE(refuses([] { apply_layer(FeedForward::empty(2), {1}, exact); }, "size"));
}

// The state is (1, key, value, result). One head scores each position by its key.
Transformer scored(const Vector& keys, const Vector& values) {
  Transformer model;
  model.layout.add("one", 1);
  const Block stored = model.layout.add("key and value", 2);
  model.layout.add("result", 1);
  model.word_embedding = Matrix::of({{1, 0, 0, 0}, {1, 0, 0, 0}});
  model.output = Matrix::of({{1, 0, 0, 0}, {0, 0, 0, 1}});
  model.positional = PositionalTable(keys.size(), stored);
  for (Position i = 1; i <= keys.size(); ++i)
    model.positional.set(i, stored, {keys[i - 1], values[i - 1]});
  const Head head{Matrix::of({{1, 0, 0, 0}}), Matrix::of({{0, 1, 0, 0}}),
                  Matrix::of({{0, 0, 1, 0}}), Matrix::of({{0}, {0}, {0}, {1}})};
  model.layers.push_back({{head}, FeedForward::empty(4)});
  return model;
}

Vector results(const Transformer& model, const NumberSystem& numbers) {
  Vector all;
  for (const Trace& trace : trace_sequence(model, Word(model.positional.positions(), 0), numbers)) {
    all.emplace_back(trace.layers[0].after_attention.back());
  }
  return all;
}

TEST(Attention, HardmaxAveragesTheBestOfThePositionsSoFar) {
  EXPECT_EQ(results(scored({1, 0, 1, 1, 2}, {1, 9, 2, 4, 7}), exact),
            (Vector{1, 1, {3, 2}, {7, 3}, 7}));
}

TEST(Attention, SoftmaxRoundsEachExponentialTheSumAndEachWeight) {
  // [exp] is 1, 11/4, 15/4. The sums are 1, 15/4 and, saturated, 15/4 again. So the weights are
  // (1), (1/4, 3/4) and (1/4, 3/4, 1): subtracting the maximum first would give other values.
  EXPECT_EQ(results(scored({0, 1, 2}, {2, 1, -1}), f2), (Vector{2, {5, 4}, {1, 4}}));
}

TEST(Attention, ZeroOverZeroIsATypedErrorThatNamesItsPlace) {
  Transformer model = scored({0, 0}, {1, 1});
  Head blind = model.layers[0].heads[0];  // its scores are 0 at position 1, and −3 at position 2
  blind.query = Matrix::of({{0, 0, 1, 0}});
  blind.key = Matrix::of({{-3, 0, 0, 0}});
  model.positional.set(1, 2, 0);
  model.layers[0].heads.push_back(blind);
  Decoder decoder(model, f2);
  decoder.feed(0);
  try {
    decoder.feed(0);
    FAIL();
  } catch (const UndefinedSoftmax& error) {
    EXPECT_EQ((Word{error.position(), error.layer(), error.head()}), (Word{2, 1, 2}));
    EXPECT_TRUE(contains(error.what(), "position 2, layer 1, head 2"));
  }
  EXPECT_TRUE(refuses([&] { decoder.feed(0); }, "cannot go on"));
}

TEST(ChainOfThought, TakesTheLowestSymbolOnATieAndSkipsThePrompt) {
  // The logits are (1, the latest value).
  const Transformer model = scored({1, 2, 3, 4}, {5, 1, 2, 0});
  EXPECT_EQ(chain_of_thought(model, {0, 0}, 3, exact), (Word{0, 1, 0}));
  EXPECT_TRUE(refuses([&] { chain_of_thought(model, {0, 0}, 4, exact); }, "ends at position 4"));
  EXPECT_TRUE(refuses([&] { chain_of_thought(model, {}, 1, exact); }, "needs a prompt"));
  EXPECT_TRUE(refuses([&] { chain_of_thought(model, {2}, 1, exact); }, "symbol 2"));
}

TEST(Looped, AttendsToLaterPositionsAndEmbedsOnlyOnce) {
  // Both positions fetch the value 1 of position 2, in each loop. The logits are (1, the total).
  const Transformer model = scored({0, 5}, {9, 1});
  Vector totals;
  const auto note = [&](std::size_t, Position, const Trace& trace) {
    totals.emplace_back(trace.logits[1]);
  };
  EXPECT_EQ(looped(model, {0, 0}, 2, exact, {.on_trace = note}), (Word{1, 1}));
  EXPECT_EQ(totals, (Vector{1, 1, 2, 2}));
  EXPECT_TRUE(refuses([&] { looped(model, {0, 0, 0}, 1, exact); }, "ends at position 2"));
}

TEST(Coconut, FeedsBackTheHiddenVectorPlusPE) {
  // Position 2 starts as thought 1, (1, 1, 2, 2), plus (0, 1, 3, 0). It then fetches its own
  // value 5.
  const Transformer model = scored({1, 1}, {2, 3});
  std::vector<Vector> thoughts;
  continuous_thought(model, {0}, 2, exact,
                     {.on_pass = [&](std::size_t, const Vector& x) { thoughts.push_back(x); }});
  EXPECT_EQ(thoughts, (std::vector<Vector>{{1, 1, 2, 2}, {1, 2, 5, 7}}));
  EXPECT_TRUE(refuses([&] { continuous_thought(model, {0}, 3, exact); }, "ends at position 2"));
}

TEST(Transformer, NamesTheMatrixThatDoesNotFit) {
  Transformer model = scored({0}, {0});
  model.layers[0].heads[0].key = Matrix(2, 4);
  EXPECT_TRUE(refuses([&] { Decoder(model, exact); }, "K of layer 1, head 1 is 2 × 4"));
}

TEST(PositionalTable, HoldsMoreValuesThanOneByteCanIndex) {
  PositionalTable table(600, {2, 1});
  for (Position i = 1; i <= 600; ++i) table.set(i, 2, Rational(i - 1, 7));
  for (Position i = 1; i <= 600; ++i) ASSERT_EQ(table.at(i, 2), Rational(i - 1, 7));
  EXPECT_EQ(table.nonzeros(), 599U);
  EXPECT_TRUE(refuses([&] { table.set(0, 2, 1); }, "no position 0"));
}

TEST(Compiler, TakesEmptyGraphsAndRefusesWhatItCannotRun) {
  EXPECT_EQ(run(compile_cot(Graph{}), {}, f2), Word{});
  Graph graph{.inputs = 4};
  graph.outputs = {graph.add_gate(function_of(Family::logical_or), {1, 4})};
  EXPECT_TRUE(refuses([&] { compile_cot(graph, {2}); }, "need s ≥ 3"));
  EXPECT_TRUE(refuses([&] { run(compile_cot(graph), {0, 0, 0, 1}, f2); }, "compiled for s = 3"));
  EXPECT_TRUE(refuses([&] { run(compile_cot(graph), {0}, exact); }, "length 1"));
}

TEST(Matrix, IsTheSameInWhateverOrderItsRowsWereWritten) {
  Matrix up(40, 2), down(40, 2);
  for (std::size_t i = 10; i < 30; ++i) {
    up.add(i, 1, i);
    down.add(39 - i, 1, 39 - i);
  }
  down.add(0, 0, 1);
  EXPECT_NE(up, down);
  down.add(0, 0, -1);
  EXPECT_EQ(up, down);
  EXPECT_EQ((RealVector{up.at(9, 1), up.at(10, 1), down.at(29, 1), down.at(39, 1)}),
            (Vector{0, 10, 29, 0}));
  EXPECT_THROW(up.row(40), std::out_of_range);
}

TEST(PositionalTable, KeepsAWideRowAcrossItsPages) {
  PositionalTable table(3, {5, 600});
  write_code(table, 2, {258, 6}, 0b100101);
  table.set(3, 604, 7);
  Vector read;
  for (Coordinate c = 257; c < 265; ++c) read.push_back(table.at(2, c));
  EXPECT_EQ(read, (Vector{0, 1, -1, 1, -1, -1, 1, 0}));
  EXPECT_EQ((Vector{table.at(3, 604), table.at(1, 604), table.nonzeros()}), (Vector{7, 0, 7}));
}

// Two positions with the same key, so that the second attends to both.
Transformer with_one_head() {
  Layout h;
  const Block x = h.add("x", 1);
  return {.layout = h,
          .word_embedding = x,
          .positional = PositionalTable(2, x),
          .layers = {{.heads = {{.value = x, .output = x}}}},
          .output = x};
}

TEST(DecodedTraces, SayWhichMaskTheirDecoderUsed) {
  const Transformer model = with_one_head();
  Decoder decoder(model, exact, Engine::reference);
  decoder.feed(0);
  EXPECT_EQ(decoder.latest().usual_mask, Mask::causal);
  for (const Engine engine : {Engine::fast, Engine::reference}) {
    std::vector<Mask> masks{trace_sequence(model, {0}, exact, engine).front().usual_mask};
    const auto note = [&](std::size_t, Position, const Trace& trace) {
      masks.push_back(trace.usual_mask);
    };
    continuous_thought(model, {0}, 1, exact, {engine, note});
    looped(model, {0}, 1, exact, {engine, note});
    EXPECT_EQ(masks, (std::vector{Mask::causal, Mask::causal, Mask::none}));
  }
}

struct CountingObserver : detail::PassObserver {
  std::size_t positions = 0;

  void on_pass(const Transformer& /*model*/, const NumberSystem& /*numbers*/,
               const detail::Extent& /*extent*/, const std::vector<Trace>& traces) override {
    positions = traces.size();
  }
  void on_part(const char* /*part*/, const NumberSystem& /*numbers*/,
               NamedVectors /*vectors*/) override {}
  void on_layout(const Layout& /*layout*/) override {}
  void on_restart() override {}
};

TEST(Observers, SeeEveryPositionAndLeaveTheEngineAsItWasChosen) {
  for (const Engine engine : {Engine::fast, Engine::reference}) {
    CountingObserver observer;
    detail::RunContext context;
    context.observer = &observer;
    EXPECT_EQ(trace_sequence(with_one_head(), {0, 0}, f2, engine).back().logits, Vector{2});
    EXPECT_EQ(observer.positions, 2U);
    EXPECT_EQ(context.statistics.ran_the_fast_engine, engine == Engine::fast);
  }
}

struct InAProof : detail::RunContext {
  std::size_t refusals = 0;

  bool is_a_proof() const override { return true; }
  void on_refusal(const std::string& /*message*/) override { ++refusals; }
};

TEST(SymbolicWeights, CannotBeCountedInAProof) {
  const Real w = detail::new_argument("w");
  Transformer model = with_one_head();
  model.layers[0].feed_forward = {Matrix::of({{w}}), {0}, Matrix::of({{1}})};
  const FeedForward& network = model.layers[0].feed_forward;
  const FeedForward zero{Matrix(1, 1), {0}, Matrix::of({{1}})};
  const FeedForward biased{Matrix(1, 1), {w}, Matrix::of({{1}})};
  EXPECT_EQ(count_parameters(network), 2U);

  const InAProof proof;
  EXPECT_NO_THROW(validate(model));
  EXPECT_EQ(count_parameters(zero), 1U);
  const std::string cause = "cannot look inside a symbolic value";
  EXPECT_TRUE(refuses([&] { network.w1.nonzeros(); }, cause));
  EXPECT_TRUE(refuses([&] { return network.w1 == zero.w1; }, cause));
  EXPECT_TRUE(refuses([&] { return zero == network; }, cause));
  EXPECT_TRUE(refuses([&] { count_parameters(model); }, cause));
  EXPECT_TRUE(refuses([&] { count_parameters(biased); }, cause));
  EXPECT_THROW(static_cast<void>(zero == biased), std::invalid_argument);
}

TEST(Refusals, ReachTheContextOfTheRun) {
  const Transformer model = with_one_head();
  const FeedForward relu_unit{Matrix(1, 1), {0}, Matrix(1, 1)};
  const FeedForward step_unit{Matrix(1, 1), {0}, Matrix(1, 1), {}, Activation::step};
  const std::vector<std::function<void()>> mistakes{
      [&] { chain_of_thought(model, {}, 1, exact); },
      [&] { looped(model, {}, 1, exact); },
      [&] { continuous_thought(model, {}, 1, exact); },
      [&] { Decoder(model, exact).think(); },
      [&] { relu_unit + step_unit; },
      [&] {
        side_by_side({relu_unit, step_unit});
      },
      [] { validate(Graph{.alphabet = 0}); },
      [] { compile_cot(Graph{}, {.approximator = nullptr}); }};
  for (const auto& mistake : mistakes) {
    InAProof proof;
    EXPECT_THROW(mistake(), std::invalid_argument);
    EXPECT_EQ(proof.refusals, 1U);
  }
}

}  // namespace
}  // namespace lemmacheck::test
