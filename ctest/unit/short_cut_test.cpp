// Shared results, running sums, sums in one step and a pass for one position, each against the
// definition.

#include <fmt/format.h>

#include "ctest/unit/errors.hpp"
#include "ctest/unit/random_model.hpp"
#include "ctest/unit/reals.hpp"
#include "lib/model/decoder.hpp"
#include "lib/model/encoder.hpp"
#include "lib/number/formula/spelling.hpp"
#include "lib/transformer/form.hpp"
#include "lib/transformer/reference_pass.hpp"

namespace lemmacheck::test {
namespace {

using ShortCuts = NeedsFlint;

testing::AssertionResult are_close(const RealVector& actual, const RealVector& expected) {
  const Rational tolerance = Rational::power_of_two(-100);
  for (std::size_t c = 0; c < expected.size(); ++c) {
    if (abs((actual.at(c) - expected[c]).bounds(110).low) > tolerance)
      return testing::AssertionFailure() << to_string(actual) << " is not " << to_string(expected);
  }
  return testing::AssertionSuccess();
}

// Each of three symbols has its own query, and position i has the value i.
Transformer with_few_queries(Rule rule, Mask mask, const Matrix& key) {
  Layout h;
  const Block symbol = h.add("symbol", 3);
  const Block place = h.add("place", 1);
  const Head head{symbol, key * symbol, place, h.add("found", 1), rule, mask};
  return {.layout = h,
          .word_embedding = symbol,
          .layers = {{.heads = {head}}},
          .positions = {{place, [](const Real& i, const Real&) { return i; }}}};
}

TEST_F(ShortCuts, GiveEachPositionWhatItWouldGetAlone) {
  const Matrix key = Matrix::of({{1, 0, 2}, {1, 1, 2}, {0, 1, -1}});
  const Word tokens = sampler({}, 1).word(48);
  for (const NumberSystem& numbers :
       {NumberSystem::exact(), NumberSystem::real(), NumberSystem::fixed(9)}) {
    for (int choice = numbers.is_exact() ? 5 : 0; choice < 20; ++choice) {
      SCOPED_TRACE(fmt::format("{}, choice {}", numbers.name(), choice));
      std::vector models(
          3, with_few_queries(static_cast<Rule>(choice / 5), static_cast<Mask>(choice % 5), key));
      models[1].layers[0].heads[0].window = 36;
      models[2].layers[0].heads[0].score_bias = [](const Real& i, const Real& j) {
        return Real(i == j + 3);
      };
      for (const Transformer& model : models) {
        const std::vector<Trace> traces = encode(model, tokens, numbers);
        detail::Stepwise definition(numbers);
        for (const std::size_t i : {0U, 7U, 33U, 40U, 45U, 46U, 47U}) {
          const detail::View view = detail::view_at(model, numbers, Mask::none, traces, {0, 0}, i);
          ASSERT_TRUE(are_close(view.at(i).attended, definition.attended(view).value())) << i;
        }
      }
    }
  }
}

TEST_F(ShortCuts, KeepASoftmaxWithNoFractionUndefined) {
  Word tokens(40, 0);
  tokens.push_back(1);
  const Transformer model = with_few_queries(Rule::softmax, Mask::causal, Matrix::identity(3));
  EXPECT_TRUE(refuses(
      [&] {
        encode(model, joined({tokens, {0}}), NumberSystem::exact());
      },
      "position 41"));
}

TEST_F(ShortCuts, CountAHundredThousandTokens) {
  const std::size_t n = IS_SANITIZED ? 2000 : 100'000;
  for (const Mask mask : {Mask::none, Mask::causal}) {
    const Transformer model = with_few_queries(Rule::softmax, mask, Matrix(3, 3));
    const std::vector<Trace> traces = encode(model, Word(n, 0), NumberSystem::real());
    EXPECT_EQ(traces[99].hidden().back(), Real(mask == Mask::none ? n + 1 : 101, 2));
    EXPECT_EQ(traces.back().hidden().back(), Real(n + 1, 2));
  }
}

TEST_F(ShortCuts, ComputeDenseModelsAsTheDefinitionDoes) {
  for (std::uint64_t seed = 0; seed < (IS_SANITIZED ? 3 : 12); ++seed) {
    SCOPED_TRACE(seed);
    auto random = sampler(NumberSystem::bfloat16(), seed);
    Transformer model = random.any_model(18, 2);
    for (Layer& layer : model.layers) {
      for (Head& head : layer.heads) head.rule = Rule::softmax;
    }
    const Word tokens = random.word(12);
    detail::Stepwise definition(NumberSystem::real());
    const std::vector<Trace> expected = encode_with(definition, model, tokens);
    const std::vector<Trace> traces = encode(model, tokens, NumberSystem::real());
    for (std::size_t i = 0; i < tokens.size(); ++i)
      ASSERT_TRUE(are_close(traces[i].logits, expected[i].logits));
  }
}

TEST_F(ShortCuts, HaveFormulasThatTieAndCanBeSaved) {
  RealVector x;
  for (int k = 1; k <= 16; ++k) x.push_back(exp(Real(1, k)));
  const RealVector w = sampler({}, 1).vector(16);
  const Real sum = multiply(Matrix::of({w}), x, NumberSystem::real()).front();
  ASSERT_EQ(detail::step_of(sum), detail::Step::dot);
  EXPECT_EQ(sum, dot(w, x));
  EXPECT_LT(sum, dot(w, x) + Rational::power_of_two(-900));
  EXPECT_EQ(detail::parse_postfix(sum.formula()), sum);

  const Word tokens = sampler({}, 2).word(32);
  const Transformer model = with_few_queries(Rule::softmax, Mask::none, Matrix::identity(3));
  const Real mean = encode(model, tokens, NumberSystem::real()).front().hidden().back();
  ASSERT_EQ(detail::step_of(mean), detail::Step::item);
  detail::Stepwise definition(NumberSystem::real());
  EXPECT_EQ(mean, encode_with(definition, model, tokens).front().hidden().back());
  EXPECT_EQ(detail::parse_postfix(mean.formula()), mean);
}

TEST_F(ShortCuts, RunOnePositionAsTheWholePassDoes) {
  const NumberSystem numbers = NumberSystem::float32();
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    auto random = sampler(numbers, seed);
    const Transformer model = random.any_model(3, seed % 4);
    const Word tokens = random.word(6);
    const std::vector<Trace> traces = encode(model, tokens, numbers);
    for (Position i = 1; i <= tokens.size(); ++i)
      ASSERT_EQ(encode_at(model, tokens, i, numbers), traces[i - 1]);
    for (const Position outside : {0U, 7U})
      EXPECT_TRUE(
          refuses([&] { encode_at(model, tokens, outside, numbers); }, "there is no position"));
  }
}

}  // namespace
}  // namespace lemmacheck::test
