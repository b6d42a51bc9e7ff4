// Each mask, rule, activation and norm on concrete numbers, at its boundaries. The expected values
// come from their definitions, from the machine's doubles and from Boost.

#include <algorithm>

#include "ctest/unit/errors.hpp"
#include "ctest/unit/reals.hpp"
#include "ctest/unit/wide.hpp"
#include "lib/model/decoder.hpp"
#include "lib/model/encoder.hpp"

namespace lemmacheck::test {
namespace {

constexpr std::array every_mask{Mask::none, Mask::causal, Mask::strictly_causal, Mask::anticausal,
                                Mask::strictly_anticausal};

bool sees(Mask mask, std::size_t i, std::size_t j) {
  if (j == i) return mask != Mask::strictly_causal && mask != Mask::strictly_anticausal;
  if (j < i) return mask != Mask::anticausal && mask != Mask::strictly_anticausal;
  return mask != Mask::causal && mask != Mask::strictly_causal;
}

// Every list of one to four scores from −1, 0 and 1.
std::vector<std::vector<int>> every_score_list() {
  std::vector<std::vector<int>> all{{}};
  for (std::size_t i = 0; all[i].size() < 4; ++i) {
    for (const int score : {-1, 0, 1}) {
      all.push_back(all[i]);
      all.back().push_back(score);
    }
  }
  return {all.begin() + 1, all.end()};
}

// The positions that a hard rule picks for position i. All count from 0.
std::vector<std::size_t> winners(Rule rule, Mask mask, const std::vector<int>& scores,
                                 std::size_t i) {
  std::vector<std::size_t> found;
  for (int best = 1; best >= -1 && found.empty(); --best) {
    for (std::size_t j = 0; j < scores.size(); ++j) {
      if (sees(mask, i, j) && scores[j] == best) found.push_back(j);
    }
  }
  if (found.empty() || rule == Rule::average_hard) return found;
  return {rule == Rule::leftmost_hard ? found.front() : found.back()};
}

// One head, whose score of a position is that position's first coordinate. Position j, from 0, has
// the value 2^j.
struct OneHead {
  OneHead(Rule rule, Mask mask, const RealVector& scores, const NumberSystem& arithmetic)
      : numbers(arithmetic) {
    model.layout.add("score, value, result", 3);
    Head head{Matrix(),
              Matrix::of({{1, 0, 0}}),
              Matrix::of({{0, 1, 0}}),
              Matrix::of({{0}, {0}, {1}}),
              rule,
              mask};
    head.query_bias = {1};
    model.layers.emplace_back().heads.push_back(head);
    std::vector<RealVector> words;
    for (const Real& score : scores) words.push_back({score, 1 << words.size(), 0});
    traces = encode_vectors(model, words, numbers);
  }
  RealVector weights(std::size_t i) const {
    return attention_weights(model, traces, 1, 1, i + 1, numbers);
  }
  const Real& result(std::size_t i) const { return traces[i].hidden()[2]; }

  NumberSystem numbers;
  Transformer model;
  std::vector<Trace> traces;
};

void check_hard_rule(Rule rule, Mask mask, const std::vector<int>& scores,
                     const NumberSystem& numbers) {
  const OneHead head(rule, mask, {scores.begin(), scores.end()}, numbers);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const std::vector<std::size_t> chosen = winners(rule, mask, scores, i);
    if (chosen.size() == 3 && !numbers.is_exact()) continue;  // a third is rounded
    RealVector weights(scores.size());
    int sum = 0;
    for (const std::size_t j : chosen) {
      weights[j] = Real(1, chosen.size());
      sum += 1 << j;
    }
    ASSERT_TRUE(head.weights(i) == weights &&
                head.result(i) == Real(sum, std::max<std::size_t>(chosen.size(), 1)))
        << numbers << ", rule " << static_cast<int>(rule) << ", mask " << static_cast<int>(mask)
        << ", index " << i << " of " << testing::PrintToString(scores);
  }
}

TEST(HardAttention, PicksAsItsRuleAndMaskSayOnEveryPatternOfTies) {
  for (const NumberSystem& numbers : {NumberSystem::exact(), NumberSystem::fixed(4),
                                      NumberSystem::real(), NumberSystem::bfloat16()}) {
    for (const Rule rule : {Rule::average_hard, Rule::leftmost_hard, Rule::rightmost_hard}) {
      for (const Mask mask : every_mask) {
        for (const std::vector<int>& scores : every_score_list())
          ASSERT_NO_FATAL_FAILURE(check_hard_rule(rule, mask, scores, numbers));
      }
    }
  }
}

// Two layers, so that what an earlier position saw reaches the last one.
TEST(Masks, MeanTheSameToADecoder) {
  const NumberSystem numbers = NumberSystem::exact();
  for (const Mask mask : every_mask) {
    Transformer model;
    model.layout.add("x", 1);
    model.word_embedding = Matrix::of({{1}, {10}, {100}});
    model.output = Matrix::identity(1);
    model.layers.resize(2);
    model.layers[0].heads.push_back({Matrix(), Matrix(), model.output, model.output, {}, mask});
    model.layers[1].heads.push_back({Matrix(), Matrix(), model.output, model.output});
    Decoder decoder(model, numbers);
    for (const Symbol token : Word{0, 1, 2}) decoder.feed(token);

    const Vector words{1, 10, 100};
    Vector first = words;
    for (std::size_t i = 0; i < 3; ++i) {
      const std::vector<std::size_t> seen = winners(Rule::average_hard, mask, {0, 0, 0}, i);
      for (const std::size_t j : seen) first[i] += words[j] / seen.size();
    }
    EXPECT_EQ(decoder.logits(), Vector{first[2] + (first[0] + first[1] + first[2]) / 3});
  }
}

using Boundaries = NeedsFlint;

TEST_F(Boundaries, OfHardAttentionLieExactlyAtTies) {
  const Real six = root(6);
  const Real same = root(2) * root(3);
  const Real nudge = Rational::power_of_two(-300);
  const auto weights = [](Rule rule, const RealVector& scores) {
    return OneHead(rule, Mask::none, scores, NumberSystem::real()).weights(0);
  };
  EXPECT_EQ(weights(Rule::average_hard, {six, 2, same}), (RealVector{{1, 2}, 0, {1, 2}}));
  EXPECT_EQ(weights(Rule::leftmost_hard, {2, same, six}), (RealVector{0, 1, 0}));
  EXPECT_EQ(weights(Rule::rightmost_hard, {same, six, 2}), (RealVector{0, 1, 0}));
  EXPECT_EQ(weights(Rule::average_hard, {six, same, same + nudge}), (RealVector{0, 0, 1}));
  EXPECT_EQ(weights(Rule::leftmost_hard, {six, same + nudge, six}), (RealVector{0, 1, 0}));
  EXPECT_EQ(weights(Rule::rightmost_hard, {six, same - nudge}), (RealVector{1, 0}));
}

TEST_F(Boundaries, OfTheRealSoftmaxFollowItsMask) {
  const std::vector<int> scores{-700, 1, 0, 2000};
  for (const Mask mask : every_mask) {
    const OneHead head(Rule::softmax, mask, {scores.begin(), scores.end()}, NumberSystem::real());
    for (std::size_t i = 0; i < scores.size(); ++i) {
      std::vector<Wide> terms;
      Wide total = 0;
      for (std::size_t j = 0; j < scores.size(); ++j)
        total += terms.emplace_back(sees(mask, i, j) ? mp::exp(Wide(scores[j])) : Wide(0));
      const RealVector weights = head.weights(i);
      for (std::size_t j = 0; j < scores.size(); ++j)
        EXPECT_TRUE(agrees(weights[j], total == 0 ? total : terms[j] / total)) << i << ' ' << j;
    }
  }
}

TEST_F(Boundaries, OfARoundedSoftmax) {
  const auto weights = [](const RealVector& scores, const NumberSystem& numbers) {
    return OneHead(Rule::softmax, Mask::none, scores, numbers).weights(0);
  };
  // A float subtracts the maximum. exp(−745) is 0.57 of the least double, and exp(−746) is 0.21.
  EXPECT_EQ(weights({255, 1000, 254}, NumberSystem::float64()),
            (RealVector{exactly(0x1p-1074), 1, 0}));
  EXPECT_EQ(weights({-65'504, 65'504, 65'504}, NumberSystem::float16()),
            (RealVector{0, {1, 2}, {1, 2}}));
  // F_3 subtracts nothing: [exp −2] = 1/8, [exp −3] = 0 and [exp 0] = 1. 8/9 rounds to 7/8.
  EXPECT_EQ(weights({-2, -3, 0}, NumberSystem::fixed(3)), (RealVector{{1, 8}, 0, {7, 8}}));
  EXPECT_THROW(weights({-3, -3}, NumberSystem::fixed(3)), UndefinedSoftmax);
  EXPECT_EQ(weights({5, 5}, NumberSystem::exact()), (RealVector{{1, 2}, {1, 2}}));
  EXPECT_THROW(weights({5, 6}, NumberSystem::exact()), Undefined);
}

Real activated(Activation activation, const Real& z, const NumberSystem& numbers) {
  Transformer model;
  model.layout.add("z", 1);
  Layer& layer = model.layers.emplace_back();
  layer.feed_forward = {Matrix::identity(1), {0}, Matrix::identity(1), {}, activation};
  layer.feed_forward_residual = false;
  return encode_vectors(model, {{z}}, numbers)[0].hidden()[0];
}

TEST_F(Boundaries, OfReluAndTheStepAreAtZero) {
  const Real zero = root(2) * root(3) - root(6);
  const std::vector<std::pair<NumberSystem, RealVector>> extremes{
      {NumberSystem::exact(), {Rational::power_of_two(-2000), Rational::power_of_two(2000)}},
      {NumberSystem::real(), {zero + Rational::power_of_two(-300), exp(Real(-9999)), root(2)}},
      {NumberSystem::fixed(3), {{1, 8}, {63, 8}}},
      {NumberSystem::float64(), {exactly(0x1p-1074), exactly(0x1.fffffffffffffp1023)}},
      {NumberSystem::float16(), {exactly(0x1p-24), 65'504}}};
  for (const auto& [numbers, values] : extremes) {
    SCOPED_TRACE(numbers);
    for (const Real& z : {Real(), zero}) {
      EXPECT_EQ(activated(Activation::relu, z, numbers), 0);
      EXPECT_EQ(activated(Activation::gelu, z, numbers), 0);
      EXPECT_EQ(activated(Activation::step, z, numbers), 1);
    }
    for (const Real& z : values) {
      EXPECT_EQ(activated(Activation::relu, z, numbers), z);
      EXPECT_EQ(activated(Activation::relu, -z, numbers), 0);
      EXPECT_EQ(activated(Activation::step, z, numbers), 1);
      EXPECT_EQ(activated(Activation::step, -z, numbers), 0);
    }
  }
}

TEST_F(Boundaries, OfGelu) {
  const auto gelu = [](double z, const NumberSystem& numbers) {
    return activated(Activation::gelu, exactly(z), numbers);
  };
  for (const double z : {-12.0, -3.0, -0.75, -0x1p-60, 0x1p-60, 0.125, 1.0, 6.0, 40.0}) {
    const Wide expected = z * (1 + wide_erf(z / mp::sqrt(Wide(2)))) / 2;
    EXPECT_TRUE(agrees(gelu(z, NumberSystem::real()), expected));
    EXPECT_EQ(gelu(z, NumberSystem::float64()), exactly(expected.convert_to<double>()));
    EXPECT_EQ(gelu(z, NumberSystem::fixed(70)),
              dyadic(mp::round(mp::ldexp(expected, 70)).convert_to<Whole>(), -70));
  }
  // GELU(z) is just above z/2, which for the least double is a tie.
  EXPECT_EQ(gelu(0x1p-1074, NumberSystem::float64()), exactly(0x1p-1074));
  EXPECT_EQ(gelu(-0x1p-1074, NumberSystem::float64()), 0);
  EXPECT_EQ(gelu(0x1.fffffffffffffp1023, NumberSystem::float64()), exactly(0x1.fffffffffffffp1023));
  EXPECT_EQ(gelu(-0x1.fffffffffffffp1023, NumberSystem::float64()), 0);
  EXPECT_THROW(gelu(1, NumberSystem::exact()), Undecided);
}

// The definition, with each step in the type Number.
template <class Number>
std::vector<Number> norm_by_definition(Norm::Kind kind, double epsilon,
                                       const std::vector<double>& x) {
  std::vector<Number> y(x.begin(), x.end());
  const auto count = static_cast<double>(x.size());
  Number sum = 0;
  for (const Number& value : y) sum += value;
  Number squares = 0;
  for (Number& value : y) {
    if (kind == Norm::layer) value -= sum / count;
    const Number square = value * value;  // on its own line, so that it is not fused with the sum
    squares += square;
  }
  if (kind != Norm::euclidean) squares /= count;
  using std::sqrt;
  for (Number& value : y) value /= sqrt(squares + epsilon);
  return y;
}

TEST_F(Boundaries, OfEachNormAgreeWithItsDefinition) {
  const std::vector<std::vector<double>> vectors{
      {3, -4}, {0, 0, 0.1}, {-1, -2, -7, 0.3}, {0x1p-500, -0x1.8p-499}, {0x1p500, 0x1.4p501, 0}};
  for (const Norm::Kind kind : {Norm::layer, Norm::rms, Norm::euclidean}) {
    for (const double epsilon : {0.0, 1e-5, 3.0}) {
      for (const std::vector<double>& x : vectors) {
        RealVector input;
        for (const double value : x) input.emplace_back(exactly(value));
        const RealVector in_reals =
            normalise({kind, exactly(epsilon)}, input, NumberSystem::real());
        const RealVector in_doubles =
            normalise({kind, exactly(epsilon)}, input, NumberSystem::float64());
        for (std::size_t i = 0; i < x.size(); ++i) {
          EXPECT_TRUE(agrees(in_reals.at(i), norm_by_definition<Wide>(kind, epsilon, x)[i]));
          EXPECT_EQ(in_doubles.at(i), exactly(norm_by_definition<double>(kind, epsilon, x)[i]));
        }
      }
    }
  }
}

TEST_F(Boundaries, OfANormAreWhereItsLengthVanishes) {
  for (const NumberSystem& numbers : {NumberSystem::exact(), NumberSystem::fixed(8),
                                      NumberSystem::real(), NumberSystem::float64()}) {
    SCOPED_TRACE(numbers);
    for (const Norm::Kind kind : {Norm::layer, Norm::rms, Norm::euclidean}) {
      EXPECT_TRUE(refuses([&] { normalise({kind}, {0, 0}, numbers); }, "a norm of zero"));
      EXPECT_EQ(normalise({kind, {1, 4}}, {0, 0}, numbers), (RealVector{0, 0}));
      EXPECT_EQ(normalise({kind}, {}, numbers), RealVector{});
      EXPECT_THROW(normalise({kind, {-1, 4}}, {3, 4}, numbers), std::invalid_argument);
    }
    EXPECT_THROW(normalise({Norm::layer}, {5, 5}, numbers), std::domain_error);
    EXPECT_THROW(normalise({Norm::layer}, {5}, numbers), std::domain_error);
    EXPECT_EQ(normalise({Norm::rms}, {-5}, numbers), RealVector{-1});
    // Each projection has its own length. The gain comes before the bias.
    const Norm parts{
        Norm::rms, 0, {2, 3, 0}, {1, 0, 7}, {Matrix::of({{1, 0}, {-1, 0}}), Matrix::of({{0, 1}})}};
    EXPECT_EQ(normalise(parts, {2, -9}, numbers), (RealVector{3, -3, 7}));
    EXPECT_THROW(normalise(parts, {2, 0}, numbers), std::domain_error);
  }
  EXPECT_EQ(normalise({Norm::euclidean}, {3, -4}, NumberSystem::exact()),
            (RealVector{{3, 5}, {-4, 5}}));
  EXPECT_TRUE(refuses(
      [] {
        normalise({Norm::euclidean}, {1, 1}, NumberSystem::exact());
      },
      "no fraction"));
  // In F_3 the square of 1/8 rounds to 0. That of 3 saturates at 63/8, whose root rounds to 11/4.
  EXPECT_THROW(normalise({Norm::euclidean}, {{1, 8}, 0}, NumberSystem::fixed(3)),
               std::domain_error);
  EXPECT_EQ(normalise({Norm::euclidean}, {3, -4}, NumberSystem::fixed(3)),
            (RealVector{{9, 8}, {-3, 2}}));
}

}  // namespace
}  // namespace lemmacheck::test
