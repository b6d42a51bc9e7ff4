// Weights written in blocks, against matrices that are typed out.

#include <gtest/gtest.h>
#include <lemmacheck.hpp>

#include "ctest/unit/errors.hpp"

namespace lemmacheck::test {
namespace {

const NumberSystem exact = NumberSystem::exact();

class Forms : public testing::Test {
 protected:
  Layout h;
  Block z = h.add("z", 2);
  Block t = h.add("t", 1);
};

TEST_F(Forms, ABlockReadsAndWrites) {
  const Head head{.query = z, .key = 2 * z - t, .value = sum(z), .output = t};
  EXPECT_EQ(head.query, Matrix::of({{1, 0}, {0, 1}}));
  EXPECT_EQ(head.key, Matrix::of({{2, 0, -1}, {0, 2, -1}}));
  EXPECT_EQ(head.value, Matrix::of({{1, 1}}));
  EXPECT_EQ(head.output, Matrix::of({{0}, {0}, {1}}));
  EXPECT_EQ(Matrix(stacked({t, Matrix::of({{1, -3}}) * z / 2})),
            Matrix::of({{0, 0, 1}, {Real(1, 2), Real(-3, 2), 0}}));
}

TEST_F(Forms, ANetworkFollowsFromItsFormula) {
  const FeedForward gate = network(h, {{z, relu(3 * z - 1) - relu(3 * z - t - 1)}});
  EXPECT_EQ(gate.w1, Matrix::of({{3, 0, 0}, {3, 0, -1}, {0, 3, 0}, {0, 3, -1}}));
  EXPECT_EQ(gate.bias, (RealVector{-1, -1, -1, -1}));
  EXPECT_EQ(gate.w2, Matrix::of({{1, -1, 0, 0}, {0, 0, 1, -1}, {0, 0, 0, 0}}));
}

TEST_F(Forms, TermsOutsideAUnitAndStepsAreComputedToo) {
  EXPECT_EQ(evaluate(network(h, {{t, 5 - 2 * z.part(1)}}), {9, -4, 9}, exact),
            (RealVector{0, 0, 13}));
  EXPECT_EQ(evaluate(network(h, {{z, z >= t}}), {1, Real(1, 2), 1}, exact), (RealVector{1, 0, 0}));
  EXPECT_EQ(evaluate(network(h, {{z, abs(z - t)}}), {1, 5, 3}, exact), (RealVector{2, 2, 0}));
  const Form shared = relu(t);
  EXPECT_EQ(network(h, {{z, shared}, {t, -shared}}).units(), 1U);
}

TEST_F(Forms, BlocksMayBeAddedAfterTheWeightsThatReadOthers) {
  const Head mean{.value = z.part(1), .output = t};
  const FeedForward doubles = network(h, {{t, relu(t)}});
  const Matrix words = z;
  const Block late = h.add("late", 1);
  const Transformer model{
      .layout = h,
      .word_embedding = words,
      .layers = {{{mean}, doubles}, {.feed_forward = network(h, {{late, t + 1}})}},
      .output = late};
  for (const Engine engine : {Engine::reference, Engine::fast}) {
    const Trace last = trace_sequence(model, {0, 1, 1}, exact, engine).back();
    EXPECT_EQ(last.hidden(), (RealVector{0, 1, Real(4, 3), Real(7, 3)}));
    EXPECT_EQ(last[late], last.logits);
  }
}

TEST_F(Forms, WhatNoWeightsCanDoIsRefused) {
  EXPECT_TRUE(refuses([&] { return z * t; }, "use a map"));
  EXPECT_TRUE(refuses([&] { return 1 / t; }, "use a map"));
  EXPECT_TRUE(refuses([&] { return relu(relu(z)); }, "a second layer"));
  EXPECT_TRUE(refuses([&] { return Matrix(z + 1); }, "as a bias"));
  EXPECT_TRUE(refuses([&] { return Matrix(relu(z)); }, "network()"));
  EXPECT_TRUE(refuses([&] { return z + z.through(t); }, "sizes 2 and 3"));
  EXPECT_TRUE(refuses([&] { return network(h, {{t, relu(z)}}); }, "the form for a block"));
  EXPECT_TRUE(refuses(
      [&] {
        return network(h, {{t, relu(t) + (t >= 0)}});
      },
      "share their activation"));
}

TEST_F(Forms, ATracePrintsTheBlocksThatChange) {
  const Transformer model{.layout = h,
                          .word_embedding = z,
                          .layers = {{.feed_forward = network(h, {{t, sum(z) / 3}})}}};
  std::ostringstream text;
  text << encode(model, {1}, exact).front();
  EXPECT_EQ(text.str(), "embedding: z = (0, 1), t = (0)\nlayer 1, feed-forward: t = (1/3)\n");
}

TEST(Layouts, ANetworkWithAConstantTakesALaterBlock) {
  Layout h;
  const Block x = h.add("x", 1);
  const FeedForward layer = network(h, {{x, 3 - relu(x)}});
  const Block late = h.add("late", 1);
  const Transformer model{.layout = h, .word_embedding = x + late, .layers = {{{}, layer}}};
  for (const NumberSystem& numbers : {NumberSystem::exact(), NumberSystem::fixed(3)}) {
    EXPECT_EQ(apply_layer(layer, {1, 1}, numbers), (RealVector{3, 1}));
    EXPECT_EQ(encode(model, Word{0}, numbers)[0].hidden(), (RealVector{3, 1}));
  }
}

TEST(Decoders, ADecodersHeadGivesNoWeightToTheFuture) {
  Layout h;
  const Block x = h.add("x", 1);
  const Transformer model{.layout = h,
                          .word_embedding = x,
                          .layers = {{.heads = {{.value = x, .output = x}}}},
                          .output = x};
  const NumberSystem numbers;
  EXPECT_EQ(attention_weights(model, trace_sequence(model, {0, 0}, numbers), 1, 1, 1, numbers),
            (RealVector{1, 0}));
}

}  // namespace
}  // namespace lemmacheck::test
