// Coordinates that stand for binary codes of s bits, and coordinates that stand alone.

#include "ctest/unit/errors.hpp"
#include "ctest/unit/solving.hpp"
#include "prove/search/thorough.hpp"

namespace lemmacheck::test {
namespace {

// Each position asks for position 1, whose code is 0.
class Codes : public Solving {
 protected:
  Transformer model_in(const NumberSystem& numbers) const {
    return {.layout = h,
            .word_embedding = stacked({blocks.unit, blocks.unit + blocks.source}),
            .layers = {{.heads = {retrieval_head(h, blocks, numbers.bits())}}},
            .positions = {{blocks.position, [](const Real& j, const Real&) { return j - 1; }}}};
  }
  Trace run(const Transformer& model, const AnyWord& word, const NumberSystem& numbers) const {
    return encode_at(model, word, word.length(), numbers, {selects([](const Real&) { return 1; })},
                     {blocks.wanted[0], blocks.position[0]});
  }

  Layout h;
  Retrieval blocks{h.add("wanted", 1), h.add("position", 1), h.add("1", 1), h.add("source", 1),
                   h.add("target", 1)};
};

TEST_F(Codes, HoldTheirNumbersThroughoutTheTrace) {
  const NumberSystem numbers = NumberSystem::fixed(3);
  const Trace trace = run(model_in(numbers), Word{1, 0, 0}, numbers);
  EXPECT_EQ(trace.layers[0].after_attention, (RealVector{0, 2, 1, 0, 1}));
  EXPECT_EQ(trace.hidden(), trace.layers[0].after_attention);
}

TEST_F(Codes, AreRefusedWhereOneBitCannotStandForAll) {
  const NumberSystem numbers = NumberSystem::fixed(3);
  const auto is_refused = [&](const std::function<void(Transformer&, Head&)>& change) {
    Transformer model = model_in(numbers);
    change(model, model.layers[0].heads[0]);
    return refuses([&] { run(model, Word{1, 0}, numbers); }, "must follow Definition A.1");
  };
  const VectorMap first = [](const RealVector& x) { return RealVector{x[0], 1}; };
  EXPECT_TRUE(is_refused([&](Transformer&, Head& head) { head.value = blocks.position; }));
  EXPECT_TRUE(is_refused([&](Transformer&, Head& head) { head.output = blocks.wanted; }));
  EXPECT_TRUE(is_refused([&](Transformer&, Head& head) {
    head.query = head.key = Matrix();
    head.query_map = first;
    head.key_bias = {1, 1};
  }));
  EXPECT_TRUE(is_refused([&](Transformer& model, Head&) { model.before_output = Norm(); }));
  EXPECT_TRUE(is_refused([&](Transformer& model, Head&) { model.output = blocks.position; }));
}

// With a small key, each further bit that differs lowers the score again.
TEST_F(Codes, MustGiveOneScoreHoweverManyBitsDiffer) {
  const Solver solver = Solver::every_precision(2);
  detail::Context& context = detail::context_of(solver);
  const Real n = context.new_input(detail::Sort::whole);
  const AnyWord word = detail::word_of(n, context.new_word({.alphabet = 2}));
  solver.assume(1 <= n && n <= solver.largest());
  Transformer model = model_in(solver);
  context.conclude(run(model, word, solver)[blocks.target][0] == word[1], {});
  EXPECT_EQ(detail::first_unproved(context, Solver::usual_effort).obligation, std::nullopt);
  model.layers[0].heads[0].key = stacked({blocks.position, -Form(blocks.unit)});
  run(model, word, solver);
  EXPECT_TRUE(contains(solver.prove(true).reason, "may not tell equal codes from all others"));
}

TEST_F(Codes, AnUnknownPositionNeedsAClaimAboutWords) {
  const Solver solver(NumberSystem::fixed(3));
  const AnyWord word(solver.unknowns(1).front(), [](const Real&) { return 0; });
  EXPECT_TRUE(refuses([&] { run(model_in(solver), word, solver); }, "only in a claim with_word"));
}

TEST(Coordinates, StandAloneOnlyWithTheSameUnits) {
  Layout h;
  const Block x = h.add("x", 2);
  const Block y = h.add("y", 2);
  const auto check = [&](const FeedForward& extra) {
    expect_each_coordinate_alone({"alone"}, network(h, {{y, relu(x - 1)}}) + extra, {x, y});
  };
  EXPECT_NO_THROW(check(network(h, {{x, relu(y)}})));
  EXPECT_TRUE(refuses([&] { check(network(h, {{x, relu(sum(y) + x)}})); }, "touches two indices"));
  EXPECT_TRUE(refuses([&] { check(network(h, {{x.part(1), relu(y.part(1))}})); }, "other weights"));
}

}  // namespace
}  // namespace lemmacheck::test
