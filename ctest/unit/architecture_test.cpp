// Each choice of architecture, on values that can be worked out by hand. ctest/torch has the rest.

#include <gtest/gtest.h>
#include <lemmacheck.hpp>

#include "ctest/unit/errors.hpp"

namespace lemmacheck::test {
namespace {

const NumberSystem exact = NumberSystem::exact();

// A position's key is its symbol, and its value is its index.
class Architecture : public testing::Test {
 protected:
  Architecture() {
    model.word_embedding = Matrix::of({{0, 0, 0}, {1, 0, 0}});
    model.position_function = [](const Real& i, const Real&) { return RealVector{0, i, 0}; };
    model.layers = {{{{Matrix(), model.layout.read(symbol), model.layout.read(index),
                       model.layout.write(result)}}}};
    head().query_bias = {1};
  }

  Head& head() { return layer().heads[0]; }
  Layer& layer() { return model.layers[0]; }
  RealVector results(const NumberSystem& numbers = exact, const Word& word = {1, 0, 1, 0}) const {
    RealVector all;
    for (const Trace& trace : encode(model, word, numbers))
      all.push_back(trace.hidden()[result[0]]);
    return all;
  }

  Transformer model;
  Block symbol = model.layout.add("symbol", 1);
  Block index = model.layout.add("index", 1);
  Block result = model.layout.add("result", 1);
};

TEST_F(Architecture, RulesBreakTiesAsTheirNamesSay) {
  EXPECT_EQ(results(), (RealVector{2, 2, 2, 2}));
  head().rule = Rule::leftmost_hard;
  EXPECT_EQ(results(NumberSystem::fixed(3)), (RealVector{1, 1, 1, 1}));
  head().rule = Rule::rightmost_hard;
  EXPECT_EQ(results(), (RealVector{3, 3, 3, 3}));
}

TEST_F(Architecture, AMaskThatHidesEverythingGivesZero) {
  for (const auto& [mask, expected] : {std::pair(Mask::causal, RealVector{1, 1, 2, 2}),
                                       {Mask::strictly_causal, {0, 1, 1, 2}},
                                       {Mask::anticausal, {2, 3, 3, 4}},
                                       {Mask::strictly_anticausal, {3, 3, 4, 0}}}) {
    head().mask = mask;
    EXPECT_EQ(results(), expected);
  }
}

TEST_F(Architecture, AWindowNarrowsEachMask) {
  head().window = 2;
  for (const auto& [mask, expected] : {std::pair(Mask::none, RealVector{1, 2, 3, 3}),
                                       {Mask::causal, {1, 1, 3, 3}},
                                       {Mask::strictly_causal, {0, 1, 2, 3}},
                                       {Mask::anticausal, {1, 3, 3, 4}},
                                       {Mask::strictly_anticausal, {2, 3, 4, 0}}}) {
    head().mask = mask;
    for (const NumberSystem& numbers : {exact, NumberSystem::fixed(3), NumberSystem::float16()}) {
      head().rule = Rule::average_hard;
      EXPECT_EQ(results(numbers), expected) << numbers.name();
    }
  }
}

TEST_F(Architecture, TheScoreBiasIsAddedAfterTheTemperature) {
  head().rule = Rule::average_hard;
  head().temperature = 2;
  head().score_bias = [](const Real& i, const Real& j) { return -abs(i - j) / 2; };
  EXPECT_EQ(results(), (RealVector{1, 2, 3, {7, 2}}));
  head().rule = Rule::rightmost_hard;
  for (const NumberSystem& numbers : {exact, NumberSystem::fixed(3), NumberSystem::float16()})
    EXPECT_EQ(results(numbers), (RealVector{1, 3, 3, 4})) << numbers.name();
}

TEST_F(Architecture, TheScoreBiasNeedsAValueOnlyWhereTheHeadSees) {
  head().score_bias = [](const Real& i, const Real& j) { return 9 / (i - j); };
  EXPECT_THROW(results(), Undefined);
  head().mask = Mask::strictly_causal;
  EXPECT_EQ(results(), (RealVector{0, 1, 2, 3}));
}

TEST_F(Architecture, TheScaleMayDependOnTheLength) {
  if (!detail::without_flint().empty()) GTEST_SKIP();
  head().scale = [](const Real& n) { return log(n); };
  EXPECT_EQ(results(NumberSystem::real())[0], Real(4 * 1 + 2 + 4 * 3 + 4, 10));
  head().rule = Rule::softmax;
  EXPECT_TRUE(refuses([&] { results(); }, "position 1, layer 1: ≈1.38629436112 is no fraction"));
}

TEST_F(Architecture, MapsTakeThePlaceOfMatrices) {
  head() = {.output = model.layout.write(result),
            .query_map =
                [](const RealVector& x) {
                  return RealVector{2 * (x[1] - 1), -1};
                },
            .key_map =
                [](const RealVector& x) {
                  return RealVector{x[1], x[1] * x[1]};
                },
            .value_map = [](const RealVector& x) { return RealVector{x[0] + 5}; }};
  EXPECT_EQ(results(), (RealVector{6, 6, 5, 6}));  // the symbol before, and 5
  layer().map = [](const RealVector& x) { return RealVector{0, 0, x[2] * x[2] / 3}; };
  EXPECT_EQ(results()[2], Real(40, 3));
  layer().feed_forward_residual = false;
  head().rule = Rule::average_hard;
  EXPECT_EQ(results(NumberSystem::fixed(6))[2], Real(533, 64));
  layer().map = [](const RealVector&) { return RealVector{0}; };
  EXPECT_TRUE(refuses([&] { results(); }, "position 1, layer 1: the result of the map has size 1"));
}

TEST_F(Architecture, WhatHasNoValueNamesItsPlace) {
  if (!detail::without_flint().empty()) GTEST_SKIP();
  layer().before_feed_forward = Norm{Norm::euclidean, 0, {}, {}, {model.layout.read(symbol)}};
  EXPECT_TRUE(refuses([&] { results(); }, "position 2, layer 1: a norm of zero, with no ε"));
  EXPECT_TRUE(refuses([&] { expect_defined("Eq. 1", [&] { return results(); }); },
                      "Eq. 1, position 2, layer 1, block undefined"));
  layer().before_feed_forward.reset();
  head().value = 30'000 * head().value;
  EXPECT_TRUE(refuses([&] { results(NumberSystem::float16()); },
                      "position 3, layer 1: 90000 overflows float16"));
}

TEST_F(Architecture, EqualHashesTieExactly) {
  if (!detail::without_flint().empty()) GTEST_SKIP();
  const auto hash = [](const Rational& x, const Rational& y) {
    return normalise({}, {x, y, -x, -y}, NumberSystem::real());
  };
  EXPECT_EQ(hash({3, 7}, {1, 7}), hash(3, 1));
  EXPECT_NE(hash(1'000'000'000'000, 1), hash(1'000'000'000'001, 1));
  EXPECT_EQ(normalise({Norm::rms, 4, {2, 1}, {0, 1}}, {1, 3}, exact), (RealVector{{2, 3}, 2}));
}

TEST_F(Architecture, LosersNeedNotBeToldApart) {
  if (!detail::without_flint().empty()) GTEST_SKIP();
  model.layers.clear();
  model.output = Matrix::identity(3);
  model.position_function = {};
  const RealVector logits{1, 1 + exp(Real(-100'000)), 2};
  EXPECT_EQ(encode_vectors(model, {logits}, NumberSystem::real())[0].decoded, 2U);
}

TEST_F(Architecture, ADecoderRunsEverythingAgainIfThePastMayChange) {
  model.output = Matrix::of({{0, 0, 1}, {0, 1, 0}});
  model.position_function = [](const Real& i, const Real& n) { return RealVector{0, i / n, 0}; };
  head().mask = Mask::causal;
  Decoder decoder(model, exact);
  for (const Symbol token : Word{1, 0, 0}) decoder.feed(token);
  EXPECT_EQ(decoder.logits(), (Vector{{1, 3}, 1}));
  decoder.think();
  EXPECT_EQ(decoder.latest().embedding, (RealVector{0, 2, {1, 3}}));
}

TEST_F(Architecture, ShapesAreCheckedAndWeightsCounted) {
  layer().before_attention = Norm{.gain = {1, 2}, .projections = {Matrix::ones(2, 3)}};
  head().key = result;
  EXPECT_TRUE(
      refuses([&] { validate(model); }, "K of layer 1, head 1 is 1 × 3, but must be 1 × 2"));
  head().key = symbol;
  EXPECT_EQ(count_parameters(model).attention, 3U + 1 + 2 + 6);
  layer().before_attention.reset();
  head().key_bias = {1, 1};
  EXPECT_TRUE(refuses([&] { results(); }, "b_K of layer 1, head 1 has size 2"));
}

TEST(Gadgets, KeepActivationsAndOutputBiases) {
  const FeedForward step{Matrix::of({{1}}), {-1}, Matrix::of({{2}}), {5}, Activation::step};
  FeedForward plain = step;
  plain.output_bias.clear();
  EXPECT_EQ(evaluate(side_by_side({plain, step, plain}), {1, 0, {1, 2}}, exact), (Vector{2, 5, 0}));
  Layout layout;
  const Block from = layout.add("from", 1);
  const Block to = layout.add("to", 1);
  EXPECT_EQ(apply_layer(place(layout, step + step, from, to), {3, 0}, exact), (Vector{3, 14}));
  EXPECT_TRUE(refuses(
      [&] {
        return step + FeedForward{Matrix::of({{1}}), {0}, Matrix::of({{1}})};
      },
      "another activation"));
}

TEST_F(Architecture, ANormMaySendZeroToZero) {
  EXPECT_EQ(normalise({.kind = Norm::euclidean, .keeps_zero = true}, {0, 0}, exact),
            (RealVector{0, 0}));
  EXPECT_EQ(normalise({.kind = Norm::layer, .keeps_zero = true}, {5, 5}, exact),
            (RealVector{0, 0}));
  EXPECT_EQ(normalise({.kind = Norm::euclidean, .keeps_zero = true}, {3, -4}, exact),
            (RealVector{Real(3, 5), Real(-4, 5)}));
  EXPECT_THROW(normalise({.kind = Norm::euclidean}, {0, 0}, exact), std::domain_error);
}

// x + 1 runs once, 2x in each loop, and x + 100 once more.
TEST_F(Architecture, LayersMayRunOnceBeforeAndAfterTheLoop) {
  Layout h;
  const Block x = h.add("x", 1);
  const auto adding = [&](const Form& form) {
    return Layer{.feed_forward = network(h, {{x, form}})};
  };
  Transformer looping{.layout = h,
                      .word_embedding = x,
                      .layers = {adding(1), adding(relu(x)), adding(100)},
                      .output = x,
                      .layers_before_loop = 1,
                      .layers_after_loop = 1};
  for (const Engine engine : {Engine::reference, Engine::fast}) {
    for (const NumberSystem& numbers : {exact, NumberSystem::fixed(8)}) {
      RealVector passes;
      const auto note = [&](std::size_t, const RealVector& hidden) { passes.push_back(hidden[0]); };
      looped(looping, {0}, 3, numbers, {.engine = engine, .on_pass = note});
      EXPECT_EQ(passes, (RealVector{4, 8, 116}));
    }
  }
  looping.layers_after_loop = 3;
  EXPECT_TRUE(refuses([&] { validate(looping); }, "before and after the loop"));
}

}  // namespace
}  // namespace lemmacheck::test
