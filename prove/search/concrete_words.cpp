#include "prove/search/concrete_words.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <span>
#include <utility>

#include "prove/search/attempts.hpp"
#include "prove/search/whole_numbers.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t longest_run = 2048;
constexpr std::size_t longest_suspect = std::size_t{1} << 20U;
// Past this length a suspect gets fewer fillings, and Z3 is asked for the shortest.
constexpr std::size_t longest_cheap_suspect = 128;
constexpr std::array<std::size_t, 16> lengths{1, 2, 3, 2, 4,  3,  5,  6,
                                              3, 7, 8, 4, 12, 17, 33, long_length + 1};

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
constexpr auto all_highest = [](std::size_t /*j*/) { return SIZE_MAX; };
constexpr std::array<Filling, 10> all_fillings{{{},
                                                {},
                                                {all_zeros},
                                                {all_ones},
                                                {all_highest, false},
                                                {all_ones, false},
                                                {all_zeros, false},
                                                {in_turn<1>, false},
                                                {in_turn<2>, false},
                                                {in_turn<3>, false}}};
constexpr std::size_t fillings_of_a_long_suspect = 8;

class CaseMaker {
 public:
  CaseMaker(const Context& context, const Inputs& inputs, unsigned seed)
      : context_(context),
        numbers_(numbers_among(inputs)),
        words_(words_among(inputs)),
        random_(seed) {}

  // Its positions are often the first or the last, and its words often nearly constant.
  Counterexample at_random(const NumberSystem& numbers, std::size_t n, RealVector values) {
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

  // Cases of a length in this range at which Z3 found a solution. It says what a few
  // positions hold, and the others are filled in several ways.
  std::vector<Counterexample> fitted(smt::Problem problem, const NumberSystem& numbers,
                                     std::size_t least, std::size_t most, std::size_t fillings) {
    const Real& n = unknown_length(numbers_);
    problem = in_one_arithmetic(std::move(problem), numbers);
    problem.statements.push_back(least <= n && n <= most);
    for (const Input& input : numbers_) {
      if (input.role == Input::count)
        problem.statements.push_back(input.unknown <= std::max(most, longest_run) * 4);
    }
    for (const Real& part : parts_of(problem.statements)) {
      if (step_of(part) == Step::applied)
        problem.watched.insert(problem.watched.end(), {part, RealNode::of(part)->y});
    }
    const smt::Result search = suggest_values(problem, effort_for_a_word);
    if (search.status != smt::Result::satisfiable) return {};

    return filled(search, problem.watched, fillings);
  }

  // `watched` has each entry of a word that Z3 was asked about, and then its position.
  std::vector<Counterexample> filled(const smt::Result& search, const RealVector& watched,
                                     std::size_t fillings) {
    const Counterexample found = case_of(search, context_);
    std::vector<Counterexample> cases;
    for (const Filling& filling : std::span(all_fillings).first(fillings)) {
      Counterexample& each = cases.emplace_back(found);
      each.words = random_words(search.numbers, length_of(found, numbers_));
      if (filling.symbol_at != nullptr) fill(each, filling);
      for (std::size_t k = 0; filling.takes_entries && k < watched.size(); k += 2)
        put(each, RealNode::of(watched[k])->x, search.watched[k + 1], search.watched[k]);
    }
    std::erase_if(cases, [](const Counterexample& each) { return !has_only_elements(each); });
    return cases;
  }

 private:
  bool has_tokens_or_counts() const {
    return std::ranges::any_of(
        numbers_, [](const Input& x) { return x.role == Input::token || x.role == Input::count; });
  }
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
        values.words[w][j] = filling.symbol_at == all_highest
                                 ? kind.alphabet - 1
                                 : filling.symbol_at(j) % kind.alphabet;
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

void append(std::vector<Counterexample>& cases, const std::vector<Counterexample>& more) {
  cases.insert(cases.end(), more.begin(), more.end());
}

// The least arithmetic of the proof in which Z3 finds a solution of that length, and that solution.
smt::Result solution_of_length(const Context& context, smt::Problem problem,
                               const Formula& is_of_the_length) {
  problem.statements.push_back(is_of_the_length);
  smt::Result found;
  for (const NumberSystem& numbers : arithmetics_from(context.numbers(), context)) {
    found = suggest_values(in_one_arithmetic(problem, numbers), effort_for_a_word);
    if (found.status != smt::Result::unsatisfiable) break;
  }
  return found;
}

// The statements at one length. A first solution fixes the positions, after which each scan is
// written out.
std::optional<std::pair<Formula, NumberSystem>> written_out(Context& context, const Inputs& inputs,
                                                            const std::vector<Formula>& statements,
                                                            std::size_t length) {
  constexpr std::size_t most_parts = 30'000;
  Formula all = true;
  for (const Formula& statement : statements) all = all && statement;
  const smt::Result loose =
      solution_of_length(context, context.problem_for(all), unknown_length(inputs) == length);
  if (loose.status != smt::Result::satisfiable) return {};

  RealVector unknowns;
  RealVector values;
  for (std::size_t k = 0; k < loose.unknowns.size(); ++k) {
    const auto is_this_word = [&](const Input& input) {
      return input.role == Input::word && is_same_formula(input.unknown, loose.unknowns[k]);
    };
    if (!is_surely_whole(loose.unknowns[k]) || std::ranges::any_of(inputs, is_this_word) ||
        abs(loose.values[k]) > 4 * length)
      continue;
    unknowns.push_back(loose.unknowns[k]);
    values.push_back(loose.values[k]);
  }
  const Formula there(Substitution(unknowns, values).value_of(all));
  if (parts_of({there}).size() > most_parts) return {};
  return std::pair(there && unknowns == values, loose.numbers);
}

// A case of that length in which the statements are true.
std::vector<Counterexample> solved_at(Context& context, const Inputs& inputs,
                                      const std::vector<Formula>& statements, std::size_t length,
                                      CaseMaker& maker) {
  const auto there = written_out(context, inputs, statements, length);
  if (!there) return {};
  return maker.fitted(context.problem_for(there->first), there->second, length, length, 1);
}

// The least length in the range at which Z3 finds a solution, if it finds any.
std::optional<smt::Result> shortest_solution(const Context& context, const smt::Problem& problem,
                                             const Real& n, std::size_t least, std::size_t most) {
  std::optional<smt::Result> shortest;
  for (std::size_t upper = most; least <= most; upper = (least + most) / 2) {
    const smt::Result found = solution_of_length(context, problem, least <= n && n <= upper);
    if (found.status == smt::Result::satisfiable) {
      shortest = found;
      most = as_count(case_of(found, context).at(n)) - 1;
    } else {
      least = upper + 1;
    }
  }
  return shortest;
}

// Cases of that length in which each position is the last.
std::vector<Counterexample> at_the_end(const Context& context, const Inputs& inputs,
                                       std::size_t length, CaseMaker& maker) {
  const std::vector<NumberSystem> arithmetics = arithmetics_from(context.numbers(), context);
  smt::Result found{
      .numbers = arithmetics[arithmetics.size() - std::min<std::size_t>(2, arithmetics.size())]};
  for (const Input& input : inputs) {
    if (input.role != Input::length && input.role != Input::position && input.role != Input::count)
      continue;
    found.unknowns.push_back(input.unknown);
    found.values.emplace_back(length);
  }
  return maker.filled(found, {}, fillings_of_a_long_suspect);
}

// A statement that singles out a far position most likely fails at it, or just after it.
std::vector<Counterexample> at_far_constants(const Context& context, const Inputs& inputs,
                                             const Formula& failure, CaseMaker& maker) {
  constexpr std::size_t most_constants = 4;
  std::set<std::size_t> constants;
  for (const Real& part : parts_of({failure}, [](const Real& x) { return is_concrete(x); })) {
    if (as_fraction(part) != nullptr && is_surely_whole(part) && abs(part) > long_length &&
        abs(part) < longest_suspect && constants.size() < most_constants)
      constants.insert(as_count(abs(part)));
  }
  std::vector<Counterexample> cases;
  for (const std::size_t constant : constants) {
    for (const std::size_t n : {constant, constant + 1, constant + 2})
      append(cases, at_the_end(context, inputs, n, maker));
  }
  return cases;
}

}  // namespace

Inputs words_among(Inputs inputs) {
  std::erase_if(inputs, [](const Input& input) { return input.role != Input::word; });
  return inputs;
}

Inputs numbers_among(Inputs inputs) {
  std::erase_if(inputs, [](const Input& input) { return input.role == Input::word; });
  return inputs;
}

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
  const smt::Problem preconditions = context.short_problem_for(true);
  std::vector<NumberSystem> arithmetics = arithmetics_from(context.numbers(), context);
  std::vector<Counterexample> cases;
  const auto add = [&](const std::vector<Counterexample>& more) { append(cases, more); };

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

std::vector<Counterexample> solved_words(Context& context, const Inputs& inputs) {
  std::vector<Counterexample> cases;
  if (scans_in(context.hypotheses()).empty()) return cases;
  CaseMaker maker(context, inputs, 4);
  for (std::size_t length = 1; length <= 8; ++length)
    append(cases, solved_at(context, inputs, context.hypotheses(), length, maker));
  // Many languages have the repetitions of their words, and the words with each symbol repeated.
  for (Counterexample shorter : std::vector(cases)) {
    const std::size_t n = length_of(shorter, inputs);
    const std::size_t times = long_length / n + 1;
    Counterexample& stretched = cases.emplace_back(resized(shorter, inputs, times * n));
    for (std::size_t w = 0; w < shorter.words.size(); ++w) {
      for (std::size_t j = 0; j < times * n; ++j)
        stretched.words[w][j] = shorter.words[w][j / times];
    }
    cases.push_back(resized(std::move(shorter), inputs, times * n));
  }
  for (std::size_t length = long_length, before = cases.size();
       length < long_length + 6 && cases.size() == before; ++length)
    append(cases, solved_at(context, inputs, context.hypotheses(), length, maker));
  return cases;
}

bool fails_on_a_short_word(Context& context, const Inputs& inputs, const Goal& goal) {
  const auto is_loose = [](const Real& x) {
    return step_of(x) == Step::scan || is_function(step_of(x));
  };
  for (const std::size_t length : {2U, 3U, 4U, 6U}) {
    const auto there = written_out(context, inputs, goal.statements(), length);
    if (!there || std::ranges::any_of(parts_of({there->first}), is_loose)) continue;
    const smt::Problem problem =
        in_one_arithmetic(context.problem_for(there->first), there->second);
    if (!shape_of(problem, {}).has_products &&
        suggest_values(problem, effort_for_a_word).status == smt::Result::satisfiable)
      return true;
  }
  return false;
}

std::vector<Counterexample> words_of_length(const Context& context, const Inputs& inputs,
                                            std::size_t length) {
  CaseMaker maker(context, inputs, 5);
  return at_the_end(context, inputs, length, maker);
}

std::vector<Counterexample> suspected_words(Context& context, const Inputs& inputs,
                                            const Obligation& obligation, std::size_t longest) {
  const smt::Problem& problem = obligation.goal.problem();
  const Real& n = unknown_length(inputs);
  CaseMaker maker(context, inputs, 3);
  const bool looks_far = longest > longest_cheap_suspect;
  std::vector<Counterexample> suspects;
  if (looks_far) suspects = at_far_constants(context, inputs, obligation.failure, maker);

  const bool has_products = looks_far && shape_of(problem, {}).has_products;
  if (std::optional<smt::Result> found =
          has_products ? small_whole_solution(context, obligation.failure) : std::nullopt) {
    smt::Problem there = problem;
    there.statements.push_back(found->unknowns == found->values);
    const smt::Result whole = solution_of_length(context, there, n <= longest_suspect);
    if (whole.status == smt::Result::satisfiable)
      return maker.filled(whole, {}, fillings_of_a_long_suspect);
  }

  // Z3 knows a scan only loosely, so it may doubt short words of which the claim is true.
  const std::vector<Formula> statements = obligation.goal.statements();
  if (looks_far && !scans_in(statements).empty()) {
    for (const std::size_t length : {3U, 6U, 12U, 24U})
      append(suspects, solved_at(context, inputs, statements, length, maker));
  }
  std::size_t ranges = 0;
  for (std::size_t most = 2; most / 4 < std::min(longest, longest_suspect) && ranges < 3;
       most *= 4) {
    const Formula is_in_range = most / 4 < n && n <= most;
    std::optional<smt::Result> found = solution_of_length(context, problem, is_in_range);
    if (found->status == smt::Result::unknown && found->ran_out_of_time) break;
    if (found->status != smt::Result::satisfiable) continue;
    const bool is_long = most > longest_cheap_suspect;
    std::size_t length = most;
    if (is_long) {
      found = shortest_solution(context, problem, n, most / 4 + 1, most).value_or(*found);
      length = length_of(case_of(*found, context), inputs);
    }
    append(suspects, maker.fitted(problem, found->numbers, most / 4 + 1, length,
                                  is_long ? fillings_of_a_long_suspect : all_fillings.size()));
    ++ranges;
  }
  std::ranges::stable_sort(suspects, {},
                           [&](const Counterexample& each) { return length_of(each, inputs); });
  return suspects;
}

Counterexample resized(Counterexample values, const Inputs& inputs, std::size_t length) {
  const std::size_t before = length_of(values, inputs);
  for (std::size_t k = 0; const Input& input : numbers_among(inputs)) {
    Real& value = values.values[k++];
    if (input.role == Input::length) value = length;
    if (input.role == Input::position)
      value = value == before ? Real(length) : std::min<Real>(value, length);
    if (input.role == Input::count && length < before) value = floor(value * length / before);
  }
  for (RealVector& word : values.words) {
    word.resize(length);
    for (std::size_t j = before; j < length; ++j) word[j] = word[j - before];
  }
  return values;
}

bool is_bounded(Context& context, const Real& count) {
  const Formula is_vast = count >= Rational::power_of_two(1024);
  return rule_out(context.problem_for(is_vast), effort_for_a_word).status ==
         smt::Result::unsatisfiable;
}

}  // namespace lemmacheck::detail
