// Sequences, directed graphs and machines: their direct evaluation, shrinkers and saved forms.

#include <gtest/gtest.h>
#include <lemmacheck.hpp>
#include <nlohmann/json.hpp>

#include "ctest/unit/errors.hpp"

namespace lemmacheck::test {
namespace {

// Every candidate is valid and survives saving, and taking the first or the last each time ends.
template <class T>
void expect_sound(const rc::Gen<T>& generator) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    rc::Shrinkable<T> tree = generator(rc::Random(seed), 100);
    for (int steps = 0; steps <= 1000; ++steps) {
      ASSERT_LT(steps, 1000) << tree.value();
      Json saved;
      detail::save(saved, tree.value());
      ASSERT_EQ(detail::load<T>(JsonReader(saved)), tree.value());
      std::vector<rc::Shrinkable<T>> smaller;
      for (const auto& each : tree.shrinks()) validate(smaller.emplace_back(each).value());
      if (smaller.empty()) break;
      tree = seed % 2 == 0 ? smaller.front() : smaller.back();
    }
  }
}

TEST(TaskGenerators, ShrinkSoundly) {
  expect_sound(gen::sequence());
  expect_sound(gen::digraph({3, 6}));
  expect_sound(gen::digraph({3, 6}, /*one_is_reached=*/false));
  expect_sound(gen::digraph({1, 4}));
  expect_sound(gen::digraph({1, 4}, /*one_is_reached=*/false));
  expect_sound(gen::automaton());
  expect_sound(gen::turing_machine({1, 3}, {0, 4}, /*has_output=*/true));
  expect_sound(gen::turing_machine());
}

// How many of 400 draws have the feature.
template <class T, class Feature>
int draws_with(const rc::Gen<T>& generator, const Feature& has) {
  int count = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed)
    count += has(generator(rc::Random(seed), 100).value()) ? 1 : 0;
  return count;
}

TEST(TaskGenerators, ReachTheLeastWordsAndMachines) {
  EXPECT_GT(draws_with(gen::sequence(), [](const auto& x) { return x.word.empty(); }), 5);
  EXPECT_GT(draws_with(gen::sequence(), [](const auto& x) { return x.alphabet == 1; }), 5);
  EXPECT_GT(draws_with(gen::automaton(), [](const auto& a) { return a.input.empty(); }), 5);
  EXPECT_GT(draws_with(gen::automaton(), [](const auto& a) { return a.symbols() == 1; }), 5);
  EXPECT_GT(draws_with(gen::automaton(), [](const auto& a) { return a.next.size() == 1; }), 5);
  const auto is_least = [](const TuringMachine& m) {
    return m.input.empty() && m.states == 1 && m.symbols == 2 && m.tapes == 2;
  };
  EXPECT_GT(draws_with(gen::turing_machine(), is_least), 0);
}

TEST(TaskGenerators, ReachTheLeastGraphs) {
  const auto root_is_target = [](const auto& g) {
    return std::ranges::count(g.targets, g.source) > 0;
  };
  const auto one_is_reached = [](const auto& g) {
    return reaches(g, g.targets[0]) != reaches(g, g.targets[1]);
  };
  EXPECT_GT(draws_with(gen::digraph({1, 8}, false), [](const auto& g) { return g.vertices == 1; }),
            5);
  EXPECT_GT(draws_with(gen::digraph(), [](const auto& g) { return g.vertices == 2; }), 5);
  EXPECT_GT(
      draws_with(gen::digraph(), [](const auto& g) { return g.vertices > 2 && g.edges.empty(); }),
      5);
  EXPECT_GT(draws_with(gen::digraph(), root_is_target), 5);
  EXPECT_EQ(draws_with(gen::digraph({3, 8}), root_is_target), 0);
  EXPECT_EQ(draws_with(gen::digraph(), one_is_reached), 400);
  EXPECT_GT(draws_with(gen::graph(), [](const auto& g) { return g.inputs == 0; }), 0);
  EXPECT_GT(draws_with(gen::graph(), [](const auto& g) { return g.gates.empty(); }), 0);
  EXPECT_GT(draws_with(gen::graph(), [](const auto& g) { return g.alphabet == 1; }), 0);
  EXPECT_GT(draws_with(gen::operation(), [](const auto& f) { return f.arity == 0; }), 0);
}

TEST(TaskGenerators, EvaluateDirectly) {
  const Digraph path{4, {{1, 2}, {0, 1}, {3, 0}}, 0, {2, 3}};
  EXPECT_EQ(reached(path, 1), (Word{0, 1}));
  EXPECT_EQ(reached(path), (Word{0, 1, 2}));
  EXPECT_EQ(states_of({{{0, 1}, {1, 0}}, {0, 1}, {1, 0, 1}}), (Word{0, 1, 1, 0}));

  // It writes a 1 and steps right, and then steps back and halts.
  const TuringMachine::Transition first{1, {1}, {1, 1}}, second{2, {1}, {1, -1}};
  const MachineRun run =
      simulate({2, 2, 2, {first, first, first, first, second, second, second, second}, {1}}, 9);
  EXPECT_EQ(std::tie(run.rows, run.heads[1], run.output),
            std::tuple(Word{0, 6}, std::vector{0, 1, 0}, Word{1, 1}));
}

TEST(TaskGenerators, RefuseWhatMakesNoSense) {
  EXPECT_TRUE(refuses([] { validate(Sequence{2, {0, 2}}); }, "2 symbols"));
  EXPECT_TRUE(refuses([] { validate(Digraph{2, {{0, 2}}}); }, "vertex 2"));
  EXPECT_TRUE(refuses([] { validate(Automaton{{{0, 1}}, {0}, {}}); }, "next state"));
  EXPECT_TRUE(refuses([] { simulate({}, 1); }, "a row for all"));
  EXPECT_TRUE(refuses([] { gen::digraph({1, 1})(rc::Random(), 0).value(); }, "is empty"));
  EXPECT_TRUE(refuses([] { gen::connectivity_input(0)(rc::Random(), 0).value(); }, "vertices"));
  EXPECT_TRUE(refuses([] { gen::expression_input(0, 3)(rc::Random(), 0).value(); }, "operands"));
}

}  // namespace
}  // namespace lemmacheck::test
