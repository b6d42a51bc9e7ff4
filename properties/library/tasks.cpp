// The graphs of the paper's four tasks, against ordinary algorithms that build no graph.

#include <numeric>

#include "properties/xu_sato/notation.hpp"

namespace lemmacheck::xu_sato {
namespace {

Word multiply_in_order(std::size_t permutations, const Word& x) {
  Word images{0, 1, 2, 3, 4};
  for (Symbol& point : images) {
    for (std::size_t k = permutations; k-- > 0;) point = x[5 * k + point];
  }
  return images;
}

Word merge_components(std::size_t vertices, const Word& x) {
  Word component(vertices);
  std::iota(component.begin(), component.end(), 0);
  auto has_edge = x.begin();
  for (std::size_t i = 0; i < vertices; ++i) {
    for (std::size_t j = i + 1; j < vertices; ++j) {
      if (*has_edge++ == 1)
        std::ranges::replace(component, Symbol{component[j]}, Symbol{component[i]});
    }
  }
  return {component.front() == component.back() ? 1U : 0U};
}

// Modulo 7, where 1/b is b^5 by Fermat.
int calculate(std::span<const Symbol> x) {
  if (x.size() == 1) return static_cast<int>(x[0]);
  const std::size_t split = 2 * ((x.size() + 1) / 4) - 1;
  const int a = calculate(x.first(split));
  const int b = calculate(x.subspan(split + 1));
  return std::array{a + b, a - b + 7, a * b, a * b * b * b * b * b}.at(x[split]) % 7;
}

// By its definition, with no table.
std::size_t levenshtein(std::span<const Symbol> a, std::span<const Symbol> b) {
  if (a.empty() || b.empty()) return a.size() + b.size();
  if (a[0] == b[0]) return levenshtein(a.subspan(1), b.subspan(1));
  return 1 + std::min({levenshtein(a.subspan(1), b), levenshtein(a, b.subspan(1)),
                       levenshtein(a.subspan(1), b.subspan(1))});
}

// The graph of a task has the answer that an ordinary algorithm gives.
struct Task {
  gen::Range sizes;
  Graph (*graph)(std::size_t);
  rc::Gen<Word> (*input)(std::size_t);
  Word (*answer)(std::size_t, const Word&);

  auto cases() const {
    return for_all("size", gen::natural(sizes.least, sizes.most)).with("x", input);
  }
  void operator()(std::size_t size, const Word& x) const {
    RC_PRE(sizes.contains(size));
    const Graph built = graph(size);
    RC_PRE(is_word(x, built.alphabet, built.inputs));
    expect_equal({"answer"}, evaluate(built, x), answer(size, x));
  }
};

const Task s5{{1, 20}, gen::word_problem_graph, gen::word_problem_input, multiply_in_order};
const Claim word_problem{
    our_code.library("tasks.word_problem", "The S5 graph multiplies its permutations."), s5.cases(),
    s5};

const Task paths{{2, 11}, gen::connectivity_graph, gen::connectivity_input, merge_components};
const Claim connectivity{our_code.library("tasks.connectivity",
                                          "The connectivity graph agrees with merging components."),
                         paths.cases(), paths};

const Task modulo_7{
    {1, 40},
    [](std::size_t operands) { return gen::expression_graph(operands, 7); },
    [](std::size_t operands) { return gen::expression_input(operands, 7); },
    [](std::size_t, const Word& x) { return Word{static_cast<Symbol>(calculate(x))}; }};
const Claim expression{
    our_code.library("tasks.expression",
                     "The expression graph agrees with integer arithmetic modulo 7."),
    modulo_7.cases(), modulo_7};

const Task edits{
    {1, 7}, gen::edit_distance_graph, gen::edit_distance_input, [](std::size_t n, const Word& x) {
      return Word{levenshtein(std::span(x).first(n), std::span(x).last(n))};
    }};
const Claim edit_distance{
    our_code.library("tasks.edit_distance",
                     "The edit-distance graph agrees with the recursive definition."),
    edits.cases(), edits};

}  // namespace
}  // namespace lemmacheck::xu_sato
