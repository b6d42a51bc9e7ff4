// Every candidate of every shrinker is valid and strictly smaller, so shrinking ends.

#include <gtest/gtest.h>
#include <lemmacheck.hpp>
#include <rapidcheck/gtest.h>

#include "generators/detail/smaller.hpp"

namespace lemmacheck::test {
namespace {

// Follows a random path of shrinks to its end, and checks the candidates on the way: all of the
// first value's, and up to 30 of each later one's.
template <class T, class Valid>
void check_shrinks(const rc::Gen<T>& generator, const Valid& is_valid) {
  rc::Random random(*rc::gen::noShrink(gen::natural(0, SIZE_MAX)));
  rc::Shrinkable<T> current = generator(random.split(), *gen::integer(0, 100));
  RC_ASSERT(is_valid(current.value()));
  for (std::size_t most = SIZE_MAX;; most = 30) {
    std::vector<rc::Shrinkable<T>> candidates;
    const T value = current.value();
    for (auto shrinks = rc::seq::take(most, current.shrinks()); auto next = shrinks.next();) {
      const T candidate = candidates.emplace_back(*next).value();
      if (!is_valid(candidate)) RC_FAIL("not valid: " + detail::notation(candidate));
      if (!gen::detail::is_smaller(candidate, value))
        RC_FAIL("not smaller: " + detail::notation(candidate));
    }
    if (candidates.empty()) return;
    current = candidates[random.next() % candidates.size()];
  }
}

RC_GTEST_PROP(Shrinkers, KeepGraphsComputable, ()) {
  check_shrinks(gen::computation({.nodes = {1, 16}, .max_rows = 36}), [](const Computation& c) {
    return evaluate(c.graph, c.input).size() == c.graph.outputs.size();  // throws on any defect
  });
}

RC_GTEST_PROP(Shrinkers, KeepGraphsWithinTheirOptions, ()) {
  const Function nand = function_of(Family::logical_nand);
  check_shrinks(gen::computation({.inputs = {2, 4},
                                  .nodes = {3, 12},
                                  .outputs = {2, 3},
                                  .max_depth = 2,
                                  .functions = {nand}}),
                [&](const Computation& c) {
                  const Graph& graph = c.graph;
                  return !detail::defect_of(graph) && graph.inputs >= 2 && graph.inputs <= 4 &&
                         graph.size() >= 3 && graph.outputs.size() >= 2 &&
                         graph.outputs.size() <= 3 && depth(graph) <= 2 &&
                         std::ranges::all_of(graph.functions,
                                             [&](const Function& f) { return f == nand; });
                });
}

bool is_defined(const Operation& f) {
  return !detail::defect_of(f.function, f.alphabet) &&
         detail::fixed_arity(f.function).value_or(f.arity) == f.arity;
}

RC_GTEST_PROP(Shrinkers, KeepOperationsDefined, ()) {
  check_shrinks(gen::operation({.max_rows = 36}), is_defined);
  check_shrinks(gen::operations({2, 3}, {.max_rows = 16}), [](const std::vector<Operation>& all) {
    return all.size() >= 2 && std::ranges::all_of(all, [&](const Operation& f) {
             return is_defined(f) && f.alphabet == all.front().alphabet;
           });
  });
}

RC_GTEST_PROP(Shrinkers, KeepDistortionsWithinDelta, ()) {
  check_shrinks(gen::distortion({1, 5}), [](const Distortion& d) { return is_within(d, {1, 5}); });
}

RC_GTEST_PROP(Shrinkers, KeepNumbersInTheirRanges, ()) {
  const int least = *gen::integer(-50, 50);
  check_shrinks(gen::integer(least, least + 40),
                [=](int n) { return least <= n && n <= least + 40; });
  check_shrinks(gen::natural(7, SIZE_MAX), [](std::size_t n) { return n >= 7; });
  check_shrinks(gen::fixed_point(3, 9),
                [](const NumberSystem& numbers) { return numbers.precision() >= 3; });
  check_shrinks(gen::number(NumberSystem::exact(), {-7, 3}, {-1, 5}),
                [](const Rational& x) { return Rational(-7, 3) <= x && x <= Rational(-1, 5); });
  const NumberSystem f3 = NumberSystem::fixed(3);
  check_shrinks(gen::vector(f3, {2, 5}, {1, 3}, 100), [&](const Vector& x) {
    return x.size() >= 2 && rounded(x, f3) == x && std::ranges::min(x) >= Rational(1, 3);
  });
}

RC_GTEST_PROP(Shrinkers, KeepWordsInTheirLanguages, ()) {
  const auto is_input_of = [](const Graph& graph) {
    return [=](const Word& x) {
      return x.size() == graph.inputs && std::ranges::max(x) < graph.alphabet;
    };
  };
  check_shrinks(gen::word(4, 6), is_input_of({.alphabet = 4, .inputs = 6}));
  check_shrinks(gen::connectivity_input(4), is_input_of({.alphabet = 2, .inputs = 6}));
  check_shrinks(gen::expression_input(3), is_input_of({.alphabet = 5, .inputs = 5}));
  check_shrinks(gen::word_problem_input(2), [](const Word& x) {
    const Word points{0, 1, 2, 3, 4};
    return x.size() == 10 && std::is_permutation(points.begin(), points.end(), x.begin()) &&
           std::is_permutation(points.begin(), points.end(), x.begin() + 5);
  });
}

RC_GTEST_PROP(Shrinkers, KeepModelsInShape, ()) {
  check_shrinks(gen::transformer(NumberSystem::fixed(3), {2, 4}), [](const Transformer& model) {
    validate(model);
    return model.positional.positions() >= 2;
  });
}

}  // namespace
}  // namespace lemmacheck::test
