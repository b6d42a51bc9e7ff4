// A C++ function in a model is called once, and its formula is what runs, prints and is saved.

#include <gtest/gtest.h>
#include <lemmacheck.hpp>
#include <nlohmann/json.hpp>

#include "ctest/unit/errors.hpp"
#include "ctest/unit/reals.hpp"
#include "formats/codec.hpp"
#include "generators/notation.hpp"

namespace lemmacheck::test {
namespace {

const NumberSystem exact = NumberSystem::exact();

TEST(Maps, AreCalledOnceForEachSize) {
  int calls = 0;
  const VectorMap squares = [&](RealVector x) {
    ++calls;
    for (Real& value : x) value = value * value;
    return x;
  };
  EXPECT_EQ(squares({2, -3}), (RealVector{4, 9}));
  EXPECT_EQ(squares({5, 0}), (RealVector{25, 0}));
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(squares({7}), RealVector{49});
}

TEST(Maps, AreNoneIfTheirFunctionIsEmpty) {
  Layout h;
  const Block x = h.add("x", 1);
  const std::function<Real(Real)> no_scale;
  const std::function<RealVector(RealVector)> no_map;
  Real (*const no_positions)(Real, Real) = nullptr;
  const Head head{.value = x, .output = x, .value_map = no_map, .scale = no_scale};
  Transformer model{.layout = h,
                    .word_embedding = x,
                    .layers = {{.heads = {head}, .map = no_map}},
                    .position_function = no_positions};
  EXPECT_EQ(encode(model, Word{0}, exact)[0][x], Vector{2});
  EXPECT_TRUE(refuses([&] { head.scale(1); }, "no function"));
  model.positions = {{x, no_positions}};
  EXPECT_TRUE(refuses([&] { validate(model); }, "no function"));
}

TEST(Maps, NeverGuessABranch) {
  const VectorMap branches = [](const RealVector& x) { return x[0] > 0 ? x[0] : Real(0); };
  EXPECT_TRUE(refuses([&] { branches({1}); }, "choose"));
  const VectorMap sorts = [](const RealVector& x) { return std::max(x[0], x[1]); };
  EXPECT_TRUE(refuses([&] { sorts({1, 2}); }, "choose"));
}

TEST(Maps, NeedAValueOnlyOnTheSideThatIsChosen) {
  const VectorMap inverse = [](const RealVector& x) { return choose(x[0] == 0, 9, 1 / x[0]); };
  EXPECT_EQ(inverse({0}), RealVector{9});
  EXPECT_EQ(inverse({4}), RealVector{Real(1, 4)});
  const VectorMap careless = [](const RealVector& x) { return 1 / x[0]; };
  EXPECT_THROW(careless({0}), std::domain_error);
}

TEST(Maps, HaveNoValueWhereAPartThatCancelsHasNone) {
  const std::vector<Real (*)(const Real&)> cancelling{
      [](const Real& x) { return 0 / x; }, [](const Real& x) { return 0 * (1 / x + 1); },
      [](const Real& x) { return 1 / x - 1 / (x + 0); },
      [](const Real& x) { return choose(1 / x > 1, 0, 0); },
      [](const Real& x) { return Real(1 / x < 1 / (x + 0)); }};
  for (const auto function : cancelling) {
    const VectorMap map = [=](const RealVector& x) { return function(x[0]); };
    EXPECT_EQ(map({3}), RealVector{0});
    EXPECT_THROW(map({0}), std::domain_error);
  }
}

TEST(Maps, OfThePositionMeanWhatPapersWrite) {
  Transformer model{.word_embedding = Matrix(1, 2)};
  model.layout.add("x", 2);
  model.position_function = [](const auto& i, const auto& n) { return RealVector{-i, i / n}; };
  EXPECT_EQ(encode(model, {0, 0}, exact)[0].hidden(), (RealVector{-1, Real(1, 2)}));
}

Transformer with_every_formula() {
  Layout h;
  const Block token = h.add("token", 2);
  const Block place = h.add("place", 1);
  const Block found = h.add("found", 1);
  const Head head{
      .value = sqrt(Real(3)) * place,
      .output = found,
      .query_map = [=](const RealVector& x) { return exp(x[token[1]]); },
      .key_map = [=](const RealVector& x) { return choose(x[place[0]] < 1, -1, x[token[0]]); },
      .scale = [](const Real& n) { return log(n); }};
  const auto halves = [](const RealVector& x) { return Real(1, 2) * x; };
  return {
      .layout = h,
      .word_embedding = token,
      .layers = {{.heads = {head}, .map = halves, .after_feed_forward = Norm{.keeps_zero = true}}},
      .output = found,
      .position_function =
          [](const Real& i, const Real&) {
            return RealVector{0, 0, 0, floor(i / 2)};
          },
      .positions = {{place, [](const Real& i, const Real& n) { return i / n; }}},
      .layers_before_loop = 1};
}

using ModelsWithMaps = NeedsFlint;

TEST_F(ModelsWithMaps, AreSavedWhole) {
  const Transformer model = with_every_formula();
  Json saved;
  write_json(saved, model);
  const auto loaded = detail::load<Transformer>(JsonReader(saved));
  Json again;
  write_json(again, loaded);
  EXPECT_EQ(again, saved);
  EXPECT_EQ(loaded.layers_before_loop, 1U);
  EXPECT_EQ(encode(loaded, {0, 1, 1}, NumberSystem::real()),
            encode(model, {0, 1, 1}, NumberSystem::real()));
}

TEST_F(ModelsWithMaps, PrintTheirFormulas) {
  const std::string text = detail::notation(with_every_formula());
  for (const char* formula : {"i/n", "log(n)", "exp(", "floor(i/2)", "1.732"})
    EXPECT_TRUE(contains(text, formula));
}

}  // namespace
}  // namespace lemmacheck::test
