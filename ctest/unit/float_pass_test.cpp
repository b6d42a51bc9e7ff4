// The floats' operations on the machine's numbers, against the same in fractions and Arb.

#include <random>

#include <fmt/format.h>

#include "ctest/unit/errors.hpp"
#include "ctest/unit/random_model.hpp"
#include "ctest/unit/reals.hpp"
#include "lib/fast/float_kernels.hpp"
#include "lib/model/decoder.hpp"
#include "lib/model/detail/engines.hpp"
#include "lib/model/encoder.hpp"
#include "lib/transformer/reference_pass.hpp"

namespace lemmacheck::test {
namespace {

using detail::Product, detail::View;

// Each scalar step is exact and then rounded to float64, and each operation's result to the float.
// The model's weights must be elements already.
class SlowFloats final : public detail::TensorOperations {
 public:
  using TensorOperations::TensorOperations;

  RealVector round(RealVector x) override {
    const FloatFormat format = numbers().float_format();
    for (Real& value : x) {
      value = detail::round_to_float(Rational(value), format.digits, format.least_exponent());
      if (abs(value) > format.largest()) throw std::domain_error("overflows");
    }
    return x;
  }
  RealVector add(RealVector x, const RealVector& y) override { return round(wide_.add(x, y)); }
  RealVector affine(std::size_t size, std::span<const Product> products,
                    const RealVector& bias) override {
    return round(wide_.affine(size, products, bias));
  }
  RealVector normalised(const Norm& norm, std::vector<RealVector> parts) override {
    return round(wide_.normalised(norm, parts));
  }
  RealVector activated(Activation activation, RealVector x) override {
    return round(wide_.activated(activation, x));
  }
  RealVector rotated(RealVector x, const RealVector& angles) override {
    return round(wide_.rotated(x, angles));
  }

  RealVector scores(const View& view) override {
    RealVector x;
    for (std::size_t j = view.seen.begin; j < view.seen.end(); ++j)
      x.push_back(step_.dot(view.query(), view.at(j).key));
    x = round(x);
    for (Real& score : x) {
      score = step_.multiply(score, step_.round(view.scale()));
      score = step_.divide(score, step_.round(view.head.temperature));
    }
    x = round(x);
    if (!view.head.score_bias) return x;
    RealVector biases;
    for (std::size_t j = view.seen.begin; j < view.seen.end(); ++j)
      biases.push_back(step_.round(view.bias(j)));
    return add(x, round(biases));
  }

  std::optional<RealVector> weights(Rule rule, const RealVector& scores) override {
    if (rule != Rule::softmax || scores.empty()) return round(wide_.weights(rule, scores).value());
    RealVector x;
    for (const Real& score : scores) {
      const Real lead = step_.round(std::ranges::max(scores) - score);
      x.push_back(lead > 800 ? 0 : step_.round(exp(-lead)));
    }
    const Real total = step_.sum(x);
    for (Real& share : x) share = step_.divide(share, total);
    return round(x);
  }

  std::optional<RealVector> attended(const View& view) override {
    const RealVector shares = weights(view.rule, scores(view)).value();
    RealVector sums(view.head.output.columns());
    for (std::size_t j = 0; j < shares.size(); ++j) {
      for (std::size_t c = 0; c < sums.size(); ++c)
        step_.add_product(sums[c], shares[j], view.at(view.seen.begin + j).value[c]);
    }
    return round(sums);
  }

 private:
  detail::Stepwise wide_{NumberSystem::float64()};
  detail::Rounding step_{wide_.numbers()};
};

class FloatPass : public NeedsFlint, public testing::WithParamInterface<NumberSystem> {
 protected:
  const NumberSystem& numbers = GetParam();
};

INSTANTIATE_TEST_SUITE_P(Floats, FloatPass,
                         testing::Values(NumberSystem::float64(), NumberSystem::float32(),
                                         NumberSystem::float16(), NumberSystem::bfloat16()),
                         testing::PrintToStringParamName());

// Widths and lengths pass 16, where a second strip of columns starts.
TEST_P(FloatPass, HasTheBitsOfExactStepsOnEveryArchitecture) {
  const std::uint64_t models = IS_SANITIZED ? 8 : 40;
  std::uint64_t with_a_value = 0;
  for (std::uint64_t seed = 0; seed < models; ++seed) {
    SCOPED_TRACE(seed);
    auto random = sampler(numbers, seed);
    const Transformer model = random.any_model(seed % 2 == 0 ? 3 : 18, 2);
    const Word tokens = random.word(seed % 4 < 2 ? 19 : 3);
    SlowFloats slow(numbers);
    try {
      const std::vector<Trace> expected = encode_with(slow, model, tokens);
      ASSERT_EQ(encode(model, tokens, numbers), expected);
      ++with_a_value;
    } catch (const Undefined& error) {
      const std::string place =
          fmt::format("position {}, layer {}", error.position(), error.layer());
      ASSERT_TRUE(refuses([&] { encode(model, tokens, numbers); }, place));
    }
  }
  EXPECT_GE(4 * with_a_value, 3 * models);
}

TEST_P(FloatPass, DecodesAsItEncodes) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    auto random = sampler(numbers, seed);
    Transformer model = random.any_model(4, 1);
    for (Head& head : model.layers[0].heads) head.mask = Mask::causal;
    const Word tokens = random.word(20);
    EXPECT_EQ(trace_sequence(model, tokens, numbers).back(), encode(model, tokens, numbers).back());
  }
}

TEST_P(FloatPass, RoundsGeluAsItsExactValueWould) {
  auto random = sampler(numbers, 1);
  RealVector x{0, -8, -9, 9, 10, -15, -17, -36, -38, -40, Rational::power_of_two(-24)};
  for (int k = 0; k < (IS_SANITIZED ? 100 : 1500); ++k)
    x.push_back(numbers.nearest(random.weight() * (k % 12 + 1)));
  EXPECT_EQ(detail::operations_in(numbers)->activated(Activation::gelu, x),
            SlowFloats(numbers).activated(Activation::gelu, x));
}

using FloatKernels = NeedsFlint;

// The machine's long exponential settles most, and Arb the rest. Among so many, dozens are too near
// a tie for the quick estimate.
TEST_F(FloatKernels, GiveTheNearestExponential) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the same on every run
  detail::Doubles x{0, -0x1p-53, -0x1p-54, -0x1p-1074, -708, -745, -745.2, -746, -746.5, -1e300};
  for (int k = 0; k < (IS_SANITIZED ? 20'000 : 1'000'000); ++k) {
    const double fraction = std::ldexp(static_cast<double>(random() >> 11U), -53);
    x.push_back(-fraction * std::array{0x1p-20, 1.0, 40.0, 750.0}.at(random() % 4));
  }
  const detail::Doubles results = detail::exponentials_of(x, 0).first;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const long double estimate = std::exp(static_cast<long double>(x[i]));
    const long double error = 4 * std::numeric_limits<long double>::epsilon() * estimate;
    auto expected = static_cast<double>(estimate - error);
    if (expected != static_cast<double>(estimate + error))
      expected = NumberSystem::float64().nearest(exp(Real(detail::exactly(x[i])))).to_double();
    ASSERT_EQ(results[i], expected) << std::hexfloat << x[i];
  }
}

TEST_F(FloatKernels, RoundASumOnlyAtItsEnd) {
  const NumberSystem numbers = NumberSystem::bfloat16();
  EXPECT_EQ(inner_product(filled(1000, 1), filled(1000, 1), numbers), 1000);
  EXPECT_EQ(multiply(Matrix::of({{1, 1, -1}}), {1024, 1, 1024}, numbers), RealVector{1});
}

// Squares of these overflow float16 or vanish in it, and so does the usual ε.
TEST_F(FloatKernels, ComputeAWholeNormBeforeRounding) {
  const NumberSystem half = NumberSystem::float16();
  const Norm norm{.epsilon = Real(1, 1'000'000'000'000)};
  for (const Rational& size : {Rational(300), Rational(1, 8192)})
    EXPECT_EQ(normalise(norm, {size, -size}, half), (RealVector{1, -1}));
  EXPECT_EQ(normalise(norm, {0, 0}, half), (RealVector{0, 0}));
  EXPECT_TRUE(refuses([&] { normalise({}, {0, 0}, half); }, "no ε"));
  const Rational huge = Rational::power_of_two(600);
  EXPECT_TRUE(refuses(
      [&] {
        normalise({}, {huge, -huge}, NumberSystem::float64());
      },
      "overflows float64"));
}

}  // namespace
}  // namespace lemmacheck::test
