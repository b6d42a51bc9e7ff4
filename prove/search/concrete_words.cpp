#include "prove/search/concrete_words.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <span>
#include <utility>

#include "prove/search/tactics.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t longest_run = 2048;
constexpr std::array<std::size_t, 16> lengths{1, 2, 3, 2, 4,  3,  5,  6,
                                              3, 7, 8, 4, 12, 17, 33, long_length + 1};
// Shrinking runs at most so many positions in all.
constexpr std::size_t most_positions_in_shrinking = 40'000;

// The inputs that a case keeps among its words, or among its values.
Inputs those_that(bool are_words, Inputs inputs) {
  std::erase_if(inputs,
                [&](const Input& input) { return (input.role == Input::word) != are_words; });
  return inputs;
}

// A way to complete a word of which Z3 gave a few entries. It knows a sum only loosely, so those
// may be wrong, and some ways do without them.
struct Filling {
  std::size_t (*symbol_at)(std::size_t j) = nullptr;  // null for random symbols
  bool takes_entries = true;
};
constexpr auto all_zeros = [](std::size_t /*j*/) -> std::size_t { return 0; };
constexpr auto all_ones = [](std::size_t /*j*/) -> std::size_t { return 1; };
// Few pairs of positions get the same symbol from all three periods.
template <std::size_t Period>
constexpr auto in_turn = [](std::size_t j) { return j / Period; };
constexpr std::array<Filling, 9> all_fillings{{{},
                                               {},
                                               {all_zeros},
                                               {all_ones},
                                               {all_zeros, false},
                                               {all_ones, false},
                                               {in_turn<1>, false},
                                               {in_turn<2>, false},
                                               {in_turn<3>, false}}};

class CaseMaker {
 public:
  CaseMaker(const Context& context, const Inputs& inputs, unsigned seed)
      : context_(context),
        numbers_(those_that(false, inputs)),
        words_(those_that(true, inputs)),
        random_(seed) {}

  // Its positions are often the first or the last, and its words often nearly constant.
  Counterexample at_random(const NumberSystem& numbers, std::size_t n, RealVector values) {
    values.resize(numbers_.size());
    for (std::size_t k = 0; k < numbers_.size(); ++k) {
      if (numbers_[k].role == Input::length) values[k] = n;
      if (numbers_[k].role == Input::position)
        values[k] = std::array{1 + below(n), 1 + below(n), n, n, std::size_t{1}}.at(below(5));
    }
    return {numbers, std::move(values), random_words(numbers, n)};
  }

  // Cases of a length in this range at which Z3 found a solution. It says what a few
  // positions hold, and the others are filled in several ways.
  std::vector<Counterexample> fitted(smt::Problem problem, const NumberSystem& numbers,
                                     std::size_t least, std::size_t most, std::size_t fillings) {
    const Real& n = unknown_length(numbers_);
    problem = in_one_arithmetic(std::move(problem), numbers);
    problem.statements.push_back(least <= n && n <= most);
    for (const Real& part : parts_of(problem.statements)) {
      if (step_of(part) == Step::applied)
        problem.watched.insert(problem.watched.end(), {part, RealNode::of(part)->y});
    }
    const smt::Result search = suggest_values(problem, effort_for_a_word);
    if (search.status != smt::Result::satisfiable) return {};

    const Counterexample found = case_of(search, context_);
    std::vector<Counterexample> cases;
    for (const Filling& filling : std::span(all_fillings).first(fillings)) {
      Counterexample& each = cases.emplace_back(found);
      each.words = random_words(numbers, length_of(found, numbers_));
      if (filling.symbol_at != nullptr) fill(each, filling);
      for (std::size_t k = 0; filling.takes_entries && k < problem.watched.size(); k += 2)
        put(each, RealNode::of(problem.watched[k])->x, search.watched[k + 1], search.watched[k]);
    }
    std::erase_if(cases, [](const Counterexample& each) { return !has_only_elements(each); });
    return cases;
  }

 private:
  std::size_t below(std::size_t count) { return random_() / 16 % count; }

  Real random_entry(const WordKind& kind, const NumberSystem& numbers, std::size_t j) {
    if (kind.entries == WordKind::symbols) return below(kind.alphabet);
    if (kind.entries == WordKind::positions) return 1 + below(j);
    const Real step = numbers.is_fixed() ? numbers.step() : Real(1, 3);
    const RealVector sizes{0, step, 1, 1 + step, numbers.is_fixed() ? numbers.largest() : 32};
    const Real& size = sizes[below(sizes.size())];
    return below(2) == 0 ? size : -size;
  }

  std::vector<RealVector> random_words(const NumberSystem& numbers, std::size_t n) {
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

  void fill(Counterexample& values, const Filling& filling) const {
    for (std::size_t w = 0; w < words_.size(); ++w) {
      const WordKind& kind = words_[w].kind;
      for (std::size_t j = 0; kind.entries == WordKind::symbols && j < values.words[w].size(); ++j)
        values.words[w][j] = filling.symbol_at(j) % kind.alphabet;
    }
  }

  void put(Counterexample& values, const Real& name, const Real& j, const Real& entry) const {
    for (std::size_t w = 0; w < words_.size(); ++w) {
      if (is_same_formula(words_[w].unknown, name) && 1 <= j && j <= values.words[w].size())
        values.words[w][as_count(j) - 1] = entry;
    }
  }

  static bool has_only_elements(const Counterexample& values) {
    return values.numbers.is_real() ||
           std::ranges::all_of(joined({values.values, joined(values.words)}), as_fraction);
  }

  const Context& context_;
  Inputs numbers_, words_;
  std::minstd_rand random_;
};

// The same case without that many positions after `kept`. Whatever named one of them names the one
// before.
Counterexample without(Counterexample values, const Inputs& inputs, std::size_t kept,
                       std::size_t count) {
  const auto moved = [&](const Real& j) {
    return j <= kept ? j : std::max<Real>(std::max<Real>(j - count, kept), 1);
  };
  const Inputs numbers = those_that(false, inputs);
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    if (numbers[k].role == Input::length) values.values[k] -= count;
    if (numbers[k].role == Input::position) values.values[k] = moved(values.values[k]);
  }
  for (std::size_t w = 0; const Input& input : those_that(true, inputs)) {
    RealVector& word = values.words[w++];
    const auto first = word.begin() + static_cast<std::ptrdiff_t>(kept);
    word.erase(first, first + static_cast<std::ptrdiff_t>(count));
    if (input.kind.entries == WordKind::positions)
      std::ranges::transform(word, word.begin(), moved);
  }
  return values;
}

}  // namespace

const Real& unknown_length(const Inputs& inputs) {
  return std::ranges::find(inputs, Input::length, &Input::role)->unknown;
}

std::size_t length_of(const Counterexample& values, const Inputs& inputs) {
  return as_count(values.values.at(index_of(unknown_length(inputs))));
}

std::vector<Counterexample> random_word_cases(const Context& context, const Inputs& inputs) {
  const std::vector<NumberSystem> arithmetics = arithmetics_from(context.numbers(), context);
  CaseMaker maker(context, inputs, 1);
  std::vector<Counterexample> cases;
  for (const std::size_t n : lengths) {
    const NumberSystem& numbers =
        arithmetics[std::min<std::size_t>(n / 4, std::min<std::size_t>(2, arithmetics.size() - 1))];
    cases.push_back(maker.at_random(numbers, n, {}));
  }
  return cases;
}

std::vector<Counterexample> word_cases(Context& context, const Inputs& inputs, std::size_t count) {
  CaseMaker maker(context, inputs, 2);
  const smt::Problem preconditions = context.problem_for(true);
  std::vector<NumberSystem> arithmetics = arithmetics_from(context.numbers(), context);
  std::vector<Counterexample> cases;
  const auto add = [&](const std::vector<Counterexample>& more) {
    cases.insert(cases.end(), more.begin(), more.end());
  };

  // Codes of the most bits are slow, so that arithmetic gets one short word.
  if (arithmetics.size() > 1) {
    add(maker.fitted(preconditions, arithmetics.back(), 2, 3, 1));
    arithmetics.pop_back();
  }
  bool has_a_long_one = false;
  for (std::size_t k = 0; k < arithmetics.size(); ++k) {
    const std::vector<Counterexample> fitted =
        maker.fitted(preconditions, arithmetics[k], 1, long_length, 2);
    add(fitted);
    for (std::size_t turn = k; turn < count; turn += arithmetics.size())
      add({maker.at_random(arithmetics[k],
                           lengths.at((turn + turn / lengths.size()) % lengths.size()),
                           fitted.empty() ? RealVector() : fitted.front().values)});
    if (has_a_long_one) continue;
    const std::size_t before = cases.size();
    add(maker.fitted(preconditions, arithmetics[k], long_length, 2 * long_length, 4));
    has_a_long_one = cases.size() > before;
  }
  if (!has_a_long_one)
    add(maker.fitted(preconditions, arithmetics.back(), long_length, longest_run, 4));
  std::ranges::stable_sort(cases, {},
                           [&](const Counterexample& each) { return length_of(each, inputs); });
  return cases;
}

std::vector<Counterexample> suspected_words(Context& context, const Inputs& inputs,
                                            const Obligation& obligation) {
  const smt::Problem& problem = obligation.goal.problem();
  std::vector<Counterexample> suspects;
  CaseMaker maker(context, inputs, 3);
  for (std::size_t most = 2; most <= longest_run && suspects.size() < 3 * all_fillings.size();
       most *= 4) {
    for (const NumberSystem& numbers : arithmetics_from(context.numbers(), context)) {
      const std::vector<Counterexample> cases =
          maker.fitted(problem, numbers, most / 4 + 1, most, all_fillings.size());
      suspects.insert(suspects.end(), cases.begin(), cases.end());
      if (!cases.empty()) break;
    }
  }
  return suspects;
}

bool has_a_longest_word(Context& context, const Inputs& inputs) {
  const Formula is_vast = unknown_length(inputs) >= Rational::power_of_two(1024);
  return rule_out(context.problem_for(is_vast), effort_for_a_word).status ==
         smt::Result::unsatisfiable;
}

Counterexample shrunk(Counterexample values, const Inputs& inputs,
                      const std::function<bool(const Counterexample&)>& fails) {
  std::size_t spent = 0;
  const auto take_if_it_fails = [&](const Counterexample& smaller) {
    spent += length_of(smaller, inputs);
    const bool is_taken = spent <= most_positions_in_shrinking && fails(smaller);
    if (is_taken) values = smaller;
    return is_taken;
  };
  for (std::size_t count = std::bit_floor(length_of(values, inputs)); count > 0; count /= 2) {
    for (std::size_t end = length_of(values, inputs);
         end >= count && spent <= most_positions_in_shrinking; end -= count) {
      if (length_of(values, inputs) > count &&
          take_if_it_fails(without(values, inputs, end - count, count)))
        continue;
      if (length_of(values, inputs) > 4 * long_length && end + count < length_of(values, inputs))
        break;
    }
  }
  for (std::size_t w = 0; const Input& input : those_that(true, inputs)) {
    const Real least = input.kind.least();
    for (std::size_t j = 0; j < values.words[w].size() && spent <= most_positions_in_shrinking;
         ++j) {
      Counterexample lower = values;
      if (!is_same_formula(std::exchange(lower.words[w][j], least), least)) take_if_it_fails(lower);
    }
    ++w;
  }
  return values;
}

}  // namespace lemmacheck::detail
