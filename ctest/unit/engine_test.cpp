// The parts of the fast engine. properties/library/engines.cpp compares it with the reference as a
// whole.

#include <cstdlib>
#include <map>
#include <new>
#include <set>

#include <gtest/gtest.h>
#include <lemmacheck.hpp>
#include <rapidcheck/gtest.h>

#include "lib/fast/arithmetic.hpp"
#include "lib/fast/key_index.hpp"

namespace {
std::size_t allocations = 0;
}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each library has its own
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++allocations;
  return std::malloc(size == 0 ? 1 : size);
}
void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace lemmacheck::test {
namespace {

using detail::MachineFixedPoint;

// number_test.cpp holds FixedPoint to the definition.
void check_pair(const FixedPoint& slow, const MachineFixedPoint& fast, const Rational& x,
                const Rational& y) {
  const std::int64_t a = fast.encode(x);
  const std::int64_t b = fast.encode(y);
  expect_equal({"sum"}, fast.decode(fast.add(a, b)), slow.add(x, y));
  expect_equal({"product"}, fast.decode(fast.multiply(a, b)), slow.multiply(x, y));
  if (y != 0) expect_equal({"quotient"}, fast.decode(fast.divide(a, b)), slow.divide(x, y));
}

TEST(MachineFixedPoint, AgreesOnEveryPairUpToFourBitsAndEveryExpUpToEight) {
  for (int s = 1; s <= 8; ++s) {
    const FixedPoint slow(s);
    const MachineFixedPoint fast(slow);
    const Vector all = gen::every_number(NumberSystem::fixed(s), -16, 16);
    for (const Rational& x : all) {
      ASSERT_EQ(fast.decode(fast.exp(fast.encode(x))), slow.exp(x));
      for (std::size_t j = 0; s <= 4 && j < all.size(); ++j) check_pair(slow, fast, x, all[j]);
    }
  }
}

RC_GTEST_PROP(MachineFixedPoint, AgreesUpToItsLastPrecision, ()) {
  const int s = *gen::integer(5, MachineFixedPoint::max_precision);
  const FixedPoint slow(s);
  const MachineFixedPoint fast(slow);
  for (int i = 0; i < 50; ++i) {
    const Rational x = *gen::number(NumberSystem::fixed(s));
    check_pair(slow, fast, x, *gen::number(NumberSystem::fixed(s)));
  }
  const Rational x = *gen::number(NumberSystem::fixed(s), -s - 2, s + 1);
  RC_ASSERT(fast.decode(fast.exp(fast.encode(x))) == slow.exp(x));
  const Rational outside =
      *gen::number(NumberSystem::exact()) * Rational::power_of_two(*gen::integer(-40, 60));
  RC_ASSERT(fast.decode(fast.encode(outside)) == slow.round(outside));
}

TEST(KeyIndex, ScoresOneOfThousandsOfPositionCodes) {
  constexpr int s = 12;
  const MachineFixedPoint a{FixedPoint(s)};
  const auto code = [](std::size_t index, std::int64_t scale, std::int64_t constant) {
    std::vector<std::int64_t> vector;
    for (int bit = 0; bit < s; ++bit)
      vector.insert(vector.end(), {(index >> bit & 1U) == 1 ? scale : -scale, constant});
    return vector;
  };
  detail::KeyIndex index(a, std::size_t{2} * s, 4095);
  for (std::size_t j = 1; j <= 4095; ++j) index.append(code(j, a.largest(), -a.largest()));
  std::vector<detail::Weighted<std::int64_t>> scores;
  index.score(a, code(1234, a.encode(1), a.encode(1)), scores);
  ASSERT_EQ(scores.size(), 1U);
  EXPECT_EQ(scores[0].index, 1233U);
}

TEST(FastEngine, AllocatesOnlyAsItsTablesDouble) {
  const Computation c =
      gen::computation({.inputs = {4, 4}, .nodes = {3000, 3000}, .max_rows = 16})(rc::Random(1))
          .value();
  const CotProgram program = compile_cot(c.graph);
  const Word values = node_values(c.graph, c.input);
  Decoder decoder(program.model, NumberSystem::fixed(program.precision));
  const std::size_t before = allocations;
  for (Position i = 1; i < values.size(); ++i) decoder.feed(values[i - 1]);
  EXPECT_LT(allocations - before, values.size() / 40);
  EXPECT_GT(before, 0U);
}

void add_features(const std::vector<Trace>& traces, const NumberSystem& numbers,
                  std::set<std::string>& found) {
  const Rational largest = gen::reach(numbers);
  for (std::size_t h = 0; h < traces.back().layers[0].heads.size(); ++h) {
    std::set<Vector> keys;
    std::set<Rational> scores;
    std::size_t surviving = 0;
    for (const Trace& trace : traces) {
      const Vector& key = trace.layers[0].heads[h].key;
      const Rational score(inner_product(traces.back().layers[0].heads[h].query, key, numbers));
      const bool is_new_key = keys.insert(key).second;
      if (!is_new_key) found.insert("equal keys");
      if (!scores.insert(score).second && is_new_key) found.insert("a tie between different keys");
      if (abs(score) == largest) found.insert("a saturated score");
      if (numbers.fixed_point().exp(score) > 0) ++surviving;
    }
    if (surviving > 1 && surviving < traces.size())
      found.insert("several keys survive, but not all");
    for (std::size_t i = 0; i < keys.begin()->size(); ++i) {
      std::set<Rational> values;
      for (const Vector& key : keys) values.insert(key[i]);
      if (values.size() > 4) found.insert("too many values to index");
    }
  }
}

TEST(RandomModels, MeetEveryHardClass) {
  const NumberSystem numbers = NumberSystem::fixed(3);
  std::map<std::string, int> seen;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    const Transformer model = gen::transformer(numbers)(rc::Random(seed)).value();
    std::set<std::string> found;
    try {
      add_features(
          trace_sequence(model, Word(model.positional.positions(), 0), numbers, Engine::reference),
          numbers, found);
    } catch (const UndefinedSoftmax&) {
      found.insert("0/0");
    }
    for (const std::string& feature : found) ++seen[feature];
  }
  EXPECT_EQ(seen.size(), 6U);
  for (const auto& [feature, count] : seen) EXPECT_GE(count, 10) << feature;
  EXPECT_LE(seen["0/0"], 400);  // which ends a case early
}

}  // namespace
}  // namespace lemmacheck::test
