// Each bound against exact arithmetic and Arb.

#include <random>

#include <fmt/format.h>

#include "ctest/kernel/choices.hpp"
#include "ctest/unit/solving.hpp"
#include "lib/number/flint/enclosures.hpp"
#include "lib/number/formula/substitution.hpp"
#include "prove/bounds/parts.hpp"
#include "prove/search/branching.hpp"

namespace lemmacheck::test {
namespace {

namespace bounds = detail::bounds;
using bounds::Function;
using bounds::Index;
using bounds::Range;
using detail::exactly;
using Bounds = Solving;

// The same draws under every standard library.
class Draws {
 public:
  explicit Draws(std::uint64_t seed) : random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }
  double unit() { return static_cast<double>(random_() >> 11U) * 0x1p-53; }
  template <class T>
  T one_of(const std::vector<T>& all) {
    return all[below(all.size())];
  }

  // Huge, tiny, ordinary, or at a place where some function changes its shape.
  double number() {
    const double sign = below(2) == 0 ? 1 : -1;
    const std::size_t kind = below(8);
    if (kind == 0) return sign * std::ldexp(1 + unit(), static_cast<int>(below(2097)) - 1074);
    if (kind == 1) return sign * std::ldexp(1 + unit(), static_cast<int>(below(80)) - 60);
    if (kind == 2)
      return sign * one_of<double>({0, 1, 0.5315968851, 1.2784645428, 2.399357280515, 6, 346, 709});
    return sign * unit() * (kind == 3 ? 800 : 8);
  }
  Range range() {
    const double x = number();
    const double y =
        below(2) == 0 ? number() : x * (1 - std::ldexp(unit(), -static_cast<int>(below(56))));
    return {std::min(x, y), std::max(x, y)};
  }
  std::vector<double> points_in(Range x) {
    std::vector<double> points{x.low, x.high};
    for (int k = 0; k < 6; ++k)
      points.push_back(
          std::clamp(k < 2 ? number() : std::lerp(x.low, x.high, unit()), x.low, x.high));
    return points;
  }

 private:
  std::mt19937_64 random_;
};

// False only if Arb shows that x is outside.
bool is_in(At x, Range range) {
  const auto is_above = [](At y, double end) {
    return std::isinf(end) ? end < 0 : detail::apparent_sign(y - exactly(end)) > 0;
  };
  return !std::isnan(range.low) && !std::isnan(range.high) && !is_above(x, range.high) &&
         !is_above(-x, -range.low);
}

std::string text_of(Range x) { return fmt::format("[{:a}, {:a}]", x.low, x.high); }

TEST_F(Bounds, OfArithmeticContainTheExactResult) {
  Draws draws(1);
  for (int trial = 0; trial < 1500; ++trial) {
    const Range x = draws.range();
    const Range y = draws.range();
    SCOPED_TRACE(text_of(x) + " and " + text_of(y));
    for (const Real a : {exactly(x.low), exactly(x.high)}) {
      ASSERT_TRUE(is_in(a * a, square(x)));
      ASSERT_TRUE(a.sign() == 0 || is_in(1 / a, reciprocal(x)));
      ASSERT_TRUE(is_in(a / 3, bounds::range_around(a / 3)));
      ASSERT_TRUE(is_in(a * Real::pi(), bounds::range_around(a * Real::pi())));
      for (const Real b : {exactly(y.low), exactly(y.high)})
        ASSERT_TRUE(is_in(a + b, x + y) && is_in(a - b, x - y) && is_in(a * b, x * y));
    }
    ASSERT_TRUE(!x.contains(0) || square(x).contains(0));
  }
}

TEST_F(Bounds, OfConstantsBeyondTheDoublesContainThem) {
  for (const Real& x : {exp(Real(1000)), -exp(Real(1000)), exp(Real(-1000)), -exp(Real(-740))})
    EXPECT_TRUE(is_in(x, bounds::range_around(x))) << x;
}

Real sigmoid(At x) { return 1 / (1 + exp(-x)); }

const std::map<Function, Real (*)(At)> exact_functions{
    {Function::reciprocal, [](At x) { return 1 / x; }},
    {Function::sqrt, [](At x) { return sqrt(x); }},
    {Function::reciprocal_sqrt, [](At x) { return 1 / sqrt(x); }},
    {Function::exp, [](At x) { return exp(x); }},
    {Function::sigmoid, sigmoid},
    {Function::erf, [](At x) { return erf(x); }},
    {Function::silu, [](At x) { return x * sigmoid(x); }},
    {Function::gelu, [](At x) { return x * (1 + erf(x)); }},
    {Function::log, [](At x) { return log(x); }},
    {Function::sin, [](At x) { return sin(x); }},
    {Function::cos, [](At x) { return cos(x); }},
    {Function::relu, [](At x) { return relu(x); }},
    {Function::floor, [](At x) { return floor(x); }}};

TEST_F(Bounds, OfEachFunctionAndItsSecantContainArbsValue) {
  Draws draws(2);
  for (const auto& [f, exact] : exact_functions) {
    int secants = 0;
    for (int trial = 0; trial < 400; ++trial) {
      const Range x = draws.range();
      const std::optional<bounds::Line> line = secant(f, x);
      secants += line ? 1 : 0;
      for (const double t : draws.points_in(x)) {
        SCOPED_TRACE(fmt::format("function {} at {:a} in {}", static_cast<int>(f), t, text_of(x)));
        const bool needs_a_positive =
            f == Function::sqrt || f == Function::reciprocal_sqrt || f == Function::log;
        if ((needs_a_positive && t <= 0) || (f == Function::reciprocal && t == 0)) continue;
        const Real y = exact(exactly(t));
        ASSERT_TRUE(is_in(y, image(f, x)) && is_in(y, image(f, {t})));
        ASSERT_TRUE(!line || is_in(y - exactly(line->slope) * exactly(t), line->offset));
      }
    }
    EXPECT_TRUE(secants > 20 || f == Function::sin || f == Function::cos);
  }
}

TEST_F(Bounds, OfAGatedFunctionHaveNoEndIfItsOperandHasNone) {
  for (const Function f : {Function::silu, Function::gelu})
    EXPECT_EQ(image(f, {1, bounds::infinity}).high, bounds::infinity) << static_cast<int>(f);
}

TEST_F(Bounds, OfAFunctionAtAPointAreNarrow) {
  for (const auto& [f, exact] : exact_functions)
    EXPECT_LT(image(f, {1.7}).width(), 1e-13) << static_cast<int>(f);
}

// On a short interval, a smooth function is furthest from its secant near the middle.
TEST_F(Bounds, OfASecantAreNearlyAsNarrowAsTheyCanBe) {
  const Range x{0.75, 0.75 + 0x1p-10};
  for (const Function f : {Function::reciprocal, Function::sqrt, Function::exp, Function::sigmoid,
                           Function::erf, Function::silu, Function::gelu, Function::log}) {
    const auto at = [&](double t) { return exact_functions.at(f)(exactly(t)); };
    const Real gap = abs((at(x.low) + at(x.high)) / 2 - at(x.middle()));
    EXPECT_LT(exactly(secant(f, x).value().offset.width()), Real(11, 10) * gap)
        << static_cast<int>(f);
  }
}

TEST_F(Bounds, OfASecantStayNarrowAcrossACornerOrAnInflection) {
  // On [−1, 1], relu(t) − t/2 is from 0 to 1/2, and sigmoid is within 0.008 of its secant.
  EXPECT_LT(secant(Function::relu, {-1, 1}).value().offset.width(), 0.501);
  EXPECT_LT(secant(Function::sigmoid, {-1, 1}).value().offset.width(), 0.016);
}

bounds::Value table(Index variable, double first, double second) {
  return {.kind = bounds::Value::table,
          .range = {first, second},
          .variable = variable,
          .entries = {{first}, {second}}};
}

TEST_F(Bounds, OfAProductStillDependOnItsFactors) {
  const bounds::Domain domain({2, 2}, 2, {}, {true, true});
  const bounds::Box box(domain);
  const bounds::Value x = table(0, 100, 102), y = table(1, 100, 102);
  const bounds::Value xy = product(box, as_operand(x), as_operand(y));
  // x·y − 101·x − 101·y = (x − 101)·(y − 101) − 101², and intervals alone give a width of 808.
  const std::vector<bounds::Term> terms{
      {{1}, as_operand(xy)}, {{-101}, as_operand(x)}, {{-101}, as_operand(y)}};
  const Range range = range_in(box, sum(box, {101 * 101}, terms));
  EXPECT_TRUE(range.contains(-1) && range.contains(1)) << text_of(range);
  EXPECT_LT(range.width(), 2.001);
}

TEST_F(Bounds, OfASumKeepWhatItsRoundingLoses) {
  const bounds::Domain domain({2, 2}, 2, {}, {true, true});
  const bounds::Box box(domain);
  const bounds::Value large = table(0, 0x1p60, 0x1p61), small = table(0, 1, 3),
                      other = table(1, 0, 1);
  const std::vector<bounds::Term> terms{{{1}, as_operand(large)},
                                        {{1}, as_operand(small)},
                                        {{-1}, as_operand(large)},
                                        {{1}, as_operand(other)}};
  const Range range = range_in(box, sum(box, {0}, terms));
  EXPECT_TRUE(range.contains(1) && range.contains(4)) << text_of(range);
  EXPECT_LT(range.width(), 1e5);
}

TEST_F(Bounds, OfADifferenceCancelTheErrorsThatBothSidesShare) {
  const bounds::Domain domain({2}, 1, {}, {true});
  const bounds::Box box(domain);
  bounds::Value x = bounds::as_affine({1, 3});
  name_the_error(x, 0);
  const std::vector<bounds::Term> terms{{{1}, as_operand(x)}, {{-1}, as_operand(x)}};
  EXPECT_LT(range_in(box, sum(box, {0}, terms)).width(), 1e-12);
}

TEST_F(Bounds, OfARangeAsAFormCountItsRadiusInItsSize) {
  EXPECT_GE(bounds::as_affine({-5, 3}).size, 5);
}

TEST_F(Bounds, OfASoftmaxDoNotDependOnHowLowAllItsScoresAre) {
  const bounds::Domain domain({2}, 1, {}, {true});
  const bounds::Box box(domain);
  const bounds::Value first{.range = {-100}}, second = bounds::as_affine({-102, -101});
  const bounds::Value zero{.range = {0}}, one{.range = {1}};
  const bounds::Softmax weights = softmax(box, std::vector{as_operand(first), as_operand(second)});
  const Range mean =
      weighted_mean(box, weights, std::vector{as_operand(zero), as_operand(one)}).value.range;
  EXPECT_TRUE(is_in(sigmoid(-2), mean) && is_in(sigmoid(-1), mean)) << text_of(mean);
}

// Each sum is a constant plus a table of each of two variables.
TEST_F(Bounds, OfARatioOfSumsAreItsLeastAndGreatestValues) {
  const bounds::Domain domain({2, 2}, 2, {}, {true, true});
  const bounds::Box box(domain);
  const bounds::Softmax weights{.total = {.range = {6, 18}},
                                .wide_total = {{{{1}, {9}, {1}, {5}}, {4}}}};
  const Range range = range_of_ratio(box, {{{2}, {30}, {1}, {8}}, {3}}, weights);
  // The four ratios are 6/6, 13/10, 34/14 and 41/18.
  EXPECT_TRUE(is_in(1, range) && is_in({34, 14}, range)) << text_of(range);
  EXPECT_LT(range.width(), 1.43);
}

// Formulas of four tokens, made of the patterns that the compiler looks for and of near misses.
class RandomFormulas {
 public:
  RandomFormulas(std::uint64_t seed, const RealVector& tokens) : draws_(seed), tokens_(tokens) {}

  Real next(int depth) {
    if (depth == 0) return leaf();
    if (!earlier_.empty() && draws_.below(3) == 0) return draws_.one_of(earlier_);
    const Real x = next(depth - 1);
    const Real y = next(depth - 1);
    const std::vector<std::function<Real()>> ways{
        [&] {
          return combination({x, y, leaf()});
        },
        [&] { return x * y; },
        [&] { return x / (y * y + abs(weight()) + 1); },
        [&] {
          return combination({x, y}) * activated(x);
        },
        [&] { return activated(x); },
        [&] {
          return activated(combination({x, y})) - x;
        },
        [&] { return choose(x <= y + Real(1, 7), x, leaf()); },
        [&] { return attended(depth); },
        [&] { return attended(depth); },
        [&] {
          return normalised({x, y, leaf()});
        }};
    return earlier_.emplace_back(draws_.one_of(ways)());
  }

 private:
  Real weight() {
    const int exponent = draws_.below(12) == 0 ? draws_.one_of<int>({-600, -40, 12, 40}) : 1;
    return exactly(std::ldexp(2 * draws_.unit() - 1, exponent));
  }

  Real combination(const RealVector& terms) {
    Real sum = draws_.below(2) == 0 ? weight() : 0;
    for (const Real& term : terms) sum += weight() * term;
    return sum;
  }

  Real embedded(At token) {
    return looked_up({weight(), weight(), weight() * sqrt(Real(2))}, 3, {token});
  }

  Real leaf() {
    const Real a = draws_.one_of(tokens_);
    const Real b = draws_.one_of(tokens_);
    const Real carry = floor((tokens_[0] + tokens_[1]) / 3);
    const Real total = tokens_[2] + tokens_[3] + carry;
    return draws_.one_of<Real>({embedded(a), embedded(a), embedded(total - 3 * floor(total / 3)),
                                carry, a * b, choose(a <= b, b, a), relu(a - b), a + 2 * b == 2,
                                6 / (a + 1)});
  }

  Real activated(At x) {
    const Real c = abs(weight()) + Real(1, 9);
    return draws_.one_of<std::function<Real()>>(
        {[&] { return relu(x); }, [&] { return x * sigmoid(x); },
         [&] { return c * x / (1 + exp(-(c * x) * 2)); }, [&] { return x / (c + 2 * exp(x)); },
         [&] { return x * (1 + erf(x / sqrt(Real(2)))) / 2; }, [&] { return x * (c + erf(x)); },
         [&] { return x * erf(x); }, [&] { return x * (1 + sin(x)); },
         [&] { return x * (1 + sigmoid(x)); }, [&] { return x / (1 + 2 * exp(x)); },
         [&] { return x / (c + exp(x)); }, [&] { return 1 - 2 / (exp(2 * x) + 1); },
         [&] { return sin(x) + cos(x); }, [&] { return log(x * x + c); },
         [&] { return floor(x / (1 + x * x) * 3 + Real(1, 7)); }})();
  }

  // Two means with one softmax, which is written in one of several ways.
  Real attended(int depth) {
    const Real query = draws_.below(2) == 0 ? leaf() : draws_.one_of<Real>({1, 30});
    RealVector scores;
    for (const Real& token : tokens_)
      scores.push_back(query * (draws_.below(6) == 0 ? next(depth - 1) : embedded(token)));
    const auto shift = draws_.one_of<Real>({0, scores[0], leaf()});
    Real total = draws_.one_of<int>({0, 0, 2});
    for (const Real& score : scores) total += exp(score - shift);

    RealVector means(2);
    const bool divides_last = draws_.below(2) == 0;
    for (Real& mean : means) {
      for (std::size_t j = 0; j < scores.size(); ++j) {
        Real value = draws_.below(8) == 0 ? next(depth - 1) : embedded(tokens_[j]);
        if (draws_.below(3) == 0) value += leaf();
        const Real share = exp(scores[j] - shift) / (divides_last ? 1 : total);
        mean += draws_.below(2) == 0 ? share * value : value * share;
      }
      mean = divides_last ? (mean + draws_.below(2)) / total : mean;
    }
    return combination(means) + relu(combination(means));
  }

  Real normalised(RealVector x) {
    const Real squares = dot(x, x) / 3 + draws_.one_of<Real>({{1, 100'000}, 2});
    const Real length = draws_.below(4) == 0 ? squares : sqrt(squares);
    if (draws_.below(4) == 0) x.push_back(draws_.one_of<Real>({leaf(), exp(x[2]), x[0] * x[1]}));
    for (Real& each : x) each = each / length;
    return draws_.below(3) == 0 ? x.back() : combination(x);
  }

  Draws draws_;
  RealVector tokens_, earlier_;
};

// It follows random splits, and keeps random bounds of each box for its part.
TEST_F(Bounds, OfRandomFormulasContainTheirValuesInEveryBox) {
  int narrow = 0;
  int checked = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    const Solver solver(NumberSystem::real());
    const RealVector tokens = solver.tokens(4, 3);
    const Real formula = RandomFormulas(seed, tokens).next(1 + static_cast<int>(seed % 3));
    const bounds::Hypotheses given =
        bounds::read_hypotheses(detail::context_of(solver).hypotheses());
    const bounds::Program program =
        compile({formula <= Real::pi()}, given.tokens, bounds::Variables::discrete);
    const std::vector<Index>& operands = program.instructions[program.results[0]].operands;
    if (operands.empty()) continue;

    Draws draws(seed);
    bounds::Box box(program.domain);
    std::shared_ptr<const bounds::Inheritance> inherited;
    for (int level = 0; level < 6 && !program.tokens.empty(); ++level) {
      bounds::Evaluation evaluation(program, box, inherited);
      const Range range = evaluation.range(operands[0]);
      const bounds::Value& value = evaluation.known(operands[0])->value;
      ASSERT_GE(value.size, std::abs(value.centre) + total_noise(value) + value.radius)
          << "seed " << seed;
      for (int trial = 0; trial < 4; ++trial) {
        // The form's own worst inputs come first.
        std::vector<double> tables = value.tables;
        tables.resize(program.domain.table_slots());
        for (double& entry : tables) entry = trial < 2 ? (2 * trial - 1) * entry : draws.unit();
        const bounds::Point point = box.highest_point(tables);
        RealVector unknowns, values;
        for (std::size_t k = 0; const auto& [unknown, its_values] : program.tokens) {
          unknowns.push_back(unknown);
          values.emplace_back(its_values[point[k++]]);
        }
        try {
          const Real exact = detail::Substitution(unknowns, values).value_of(formula) - Real::pi();
          ASSERT_TRUE(is_in(exact, range)) << "seed " << seed << ", level " << level << ": "
                                           << exact << " in " << text_of(range);
          ++checked;
          narrow += range.width() < 1e-6 * range.magnitude() ? 1 : 0;
        } catch (const Undecided&) {
          continue;
        }
      }

      std::vector<Index> stale;
      for (Index k = 0; k < program.instructions.size(); ++k) {
        if (draws.below(3) == 0) stale.push_back(k);
      }
      inherited = evaluation.without(stale);
      const auto variable = static_cast<Index>(draws.below(program.domain.variables()));
      std::vector<Index> labels(program.domain.size_of(variable));
      for (Index& label : labels) label = static_cast<Index>(draws.below(3));
      const std::vector<bounds::Box> parts = box.split(variable, labels);
      double share = 0;
      for (const bounds::Box& part : parts) share += part.share();
      ASSERT_NEAR(share, box.share(), 1e-12) << "seed " << seed;
      box = draws.one_of(parts);
    }
  }
  EXPECT_GT(checked, 10'000);
  EXPECT_GT(narrow, checked / 20);
}

}  // namespace
}  // namespace lemmacheck::test
