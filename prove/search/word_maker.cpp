#include "prove/search/word_maker.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "prove/search/tactics.hpp"

namespace lemmacheck::detail {
namespace {

// Z3 knows a sum only loosely, so the entries that it gives may be wrong. Some fillings therefore
// ignore them.
struct Filling {
  std::size_t (*symbol_at)(std::size_t j) = nullptr;  // null for random symbols
  bool takes_entries = true;
};
constexpr auto all_zeros = [](std::size_t /*j*/) -> std::size_t { return 0; };
constexpr auto all_ones = [](std::size_t /*j*/) -> std::size_t { return 1; };
// Few pairs of positions get the same symbol from all three periods.
template <std::size_t Period>
constexpr auto in_turn = [](std::size_t j) { return j / Period; };
constexpr auto all_highest = [](std::size_t /*j*/) { return SIZE_MAX; };
constexpr std::array<Filling, number_of_fillings> all_fillings{{{},
                                                                {},
                                                                {all_zeros},
                                                                {all_ones},
                                                                {all_highest, false},
                                                                {all_ones, false},
                                                                {all_zeros, false},
                                                                {in_turn<1>, false},
                                                                {in_turn<2>, false},
                                                                {in_turn<3>, false}}};

bool has_only_elements(const Counterexample& values) {
  return values.numbers.is_real() ||
         std::ranges::all_of(joined({values.values, joined(values.words)}), as_fraction);
}

}  // namespace

WordMaker::WordMaker(const Context& context, const Inputs& inputs, unsigned seed)
    : context_(context),
      numbers_(numbers_among(inputs)),
      words_(words_among(inputs)),
      random_(seed) {}

Counterexample WordMaker::at_random(const NumberSystem& numbers, std::size_t n, RealVector values) {
  const bool keeps_its_tokens = !values.empty() && has_tokens_or_counts() && below(2) == 0;
  values.resize(numbers_.size());
  for (std::size_t k = 0; k < numbers_.size(); ++k) {
    if (numbers_[k].role == Input::token && !keeps_its_tokens)
      values[k] = below(numbers_[k].kind.alphabet);
    if (numbers_[k].role == Input::count) values[k] = below(n + 3);
    if (numbers_[k].role == Input::length) values[k] = n;
    if (numbers_[k].role == Input::position)
      values[k] = std::array{1 + below(n), 1 + below(n), n, n, std::size_t{1}}.at(below(5));
  }
  return {numbers, std::move(values), random_words(numbers, n)};
}

std::vector<Counterexample> WordMaker::fitted(smt::Problem problem, const NumberSystem& numbers,
                                              std::size_t least, std::size_t most,
                                              std::size_t fillings) {
  const Real& n = unknown_length(numbers_);
  problem = in_one_arithmetic(std::move(problem), numbers);
  problem.statements.push_back(least <= n && n <= most);
  for (const Input& input : numbers_) {
    if (input.role == Input::count)
      problem.statements.push_back(input.unknown <= std::max(most, longest_fitted_word) * 4);
  }
  for (const Real& part : parts_of(problem.statements)) {
    if (step_of(part) == Step::applied)
      problem.watched.insert(problem.watched.end(), {part, RealNode::of(part)->y});
  }
  const smt::Result solution = suggest_values(problem, effort_for_a_word);
  if (solution.status != smt::Result::satisfiable) return {};

  return filled(solution, problem.watched, fillings);
}

std::vector<Counterexample> WordMaker::filled(const smt::Result& solution,
                                              const RealVector& watched, std::size_t fillings) {
  const Counterexample found = case_of(solution, context_);
  std::vector<Counterexample> cases;
  for (const Filling& filling : std::span(all_fillings).first(fillings)) {
    Counterexample& each = cases.emplace_back(found);
    each.words = random_words(solution.numbers, length_of(found, numbers_));
    if (filling.symbol_at != nullptr) fill(each, filling.symbol_at);
    for (std::size_t k = 0; filling.takes_entries && k < watched.size(); k += 2)
      put(each, RealNode::of(watched[k])->x, solution.watched[k + 1], solution.watched[k]);
  }
  std::erase_if(cases, [](const Counterexample& each) { return !has_only_elements(each); });
  return cases;
}

std::vector<Counterexample> WordMaker::at_the_end(std::size_t length) {
  const std::vector<NumberSystem> arithmetics = arithmetics_from(context_.numbers(), context_);
  smt::Result found{
      .numbers = arithmetics[arithmetics.size() - std::min<std::size_t>(2, arithmetics.size())]};
  for (const Input& input : numbers_) {
    if (input.role != Input::length && input.role != Input::position && input.role != Input::count)
      continue;
    found.unknowns.push_back(input.unknown);
    found.values.emplace_back(length);
  }
  return filled(found, {}, fillings_of_a_long_word);
}

bool WordMaker::has_tokens_or_counts() const {
  return std::ranges::any_of(
      numbers_, [](const Input& x) { return x.role == Input::token || x.role == Input::count; });
}

Real WordMaker::random_entry(const WordKind& kind, const NumberSystem& numbers, std::size_t j) {
  if (kind.entries == WordKind::symbols) return below(kind.alphabet);
  if (kind.entries == WordKind::positions) return 1 + below(j);
  const Real step = numbers.is_fixed() ? numbers.step() : Real(1, 3);
  const RealVector sizes{0, step, 1, 1 + step, numbers.is_fixed() ? numbers.largest() : 32};
  const Real& size = sizes[below(sizes.size())];
  return below(2) == 0 ? size : -size;
}

std::vector<RealVector> WordMaker::random_words(const NumberSystem& numbers, std::size_t n) {
  std::vector<RealVector> words;
  for (const Input& input : words_) {
    const std::size_t changes_once_in =
        std::array{std::size_t{1}, std::size_t{1}, 1 + n / 4, 4 * n}.at(below(4));
    RealVector& word = words.emplace_back();
    for (std::size_t j = 1; j <= n; ++j) {
      const bool changes = j == 1 || below(changes_once_in) == 0;
      word.push_back(changes ? random_entry(input.kind, numbers, j) : word.back());
    }
  }
  return words;
}

void WordMaker::fill(Counterexample& values, std::size_t (*symbol_at)(std::size_t j)) const {
  for (std::size_t w = 0; w < words_.size(); ++w) {
    const WordKind& kind = words_[w].kind;
    for (std::size_t j = 0; kind.entries == WordKind::symbols && j < values.words[w].size(); ++j)
      values.words[w][j] =
          symbol_at == all_highest ? kind.alphabet - 1 : symbol_at(j) % kind.alphabet;
  }
}

void WordMaker::put(Counterexample& values, const Real& name, const Real& j,
                    const Real& entry) const {
  for (std::size_t w = 0; w < words_.size(); ++w) {
    if (is_same_formula(words_[w].unknown, name) && 1 <= j && j <= values.words[w].size())
      values.words[w][as_count(j) - 1] = entry;
  }
}

}  // namespace lemmacheck::detail
