#include "prove/search/concrete_words.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "prove/kernel/scans.hpp"
#include "prove/search/tactics.hpp"
#include "prove/search/unrolling.hpp"
#include "prove/search/whole_numbers.hpp"
#include "prove/search/word_maker.hpp"

namespace lemmacheck::detail {
namespace {

constexpr std::size_t longest_suspect = std::size_t{1} << 20U;
// Past this length a suspect gets fewer fillings, and Z3 is asked for the shortest.
constexpr std::size_t longest_cheap_suspect = 128;
// The lengths of the random words.
constexpr std::array<std::size_t, 16> lengths{1, 2, 3, 2, 4,  3,  5,  6,
                                              3, 7, 8, 4, 12, 17, 33, long_length + 1};

void append(std::vector<Counterexample>& cases, const std::vector<Counterexample>& more) {
  cases.insert(cases.end(), more.begin(), more.end());
}

// A case of that length in which the statements are true.
std::vector<Counterexample> solved_at(Context& context, const Inputs& inputs,
                                      const std::vector<Formula>& statements, std::size_t length,
                                      WordMaker& maker) {
  const auto there = unrolled(context, inputs, statements, length);
  if (!there) return {};
  return maker.fitted(context.problem_for(there->statement), there->numbers, length, length, 1);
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

// A statement that singles out a far position most likely fails at it, or just after it.
std::vector<Counterexample> at_far_constants(const Formula& failure, WordMaker& maker) {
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
      append(cases, maker.at_the_end(n));
  }
  return cases;
}

}  // namespace

std::vector<Counterexample> random_word_cases(const Context& context, const Inputs& inputs) {
  const std::vector<NumberSystem> arithmetics = arithmetics_from(context.numbers(), context);
  WordMaker maker(context, inputs, 1);
  std::vector<Counterexample> cases;
  for (const std::size_t n : lengths) {
    const NumberSystem& numbers =
        arithmetics[std::min<std::size_t>(n / 4, std::min<std::size_t>(2, arithmetics.size() - 1))];
    cases.push_back(maker.at_random(numbers, n, {}));
  }
  return cases;
}

std::vector<Counterexample> word_cases(Context& context, const Inputs& inputs, std::size_t count) {
  WordMaker maker(context, inputs, 2);
  const smt::Problem preconditions = context.short_problem_for(true);
  std::vector<NumberSystem> arithmetics = arithmetics_from(context.numbers(), context);
  std::vector<Counterexample> cases;
  const auto add = [&](const std::vector<Counterexample>& more) { append(cases, more); };

  // Codes are slow at the largest precision, so it gets only one short word.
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
    add(maker.fitted(preconditions, arithmetics.back(), long_length, longest_fitted_word, 4));
  sort_by_length(cases, inputs);
  return cases;
}

std::vector<Counterexample> solved_words(Context& context, const Inputs& inputs) {
  std::vector<Counterexample> cases;
  if (scans_in(context.hypotheses()).empty()) return cases;
  WordMaker maker(context, inputs, 4);
  for (std::size_t length = 1; length <= 8; ++length)
    append(cases, solved_at(context, inputs, context.hypotheses(), length, maker));
  // In many languages, a word stays a member if it is repeated, or if each of its symbols is.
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

std::vector<Counterexample> words_of_length(const Context& context, const Inputs& inputs,
                                            std::size_t length) {
  return WordMaker(context, inputs, 5).at_the_end(length);
}

std::vector<Counterexample> likely_failures(Context& context, const Inputs& inputs,
                                            const Obligation& obligation) {
  const std::vector<Formula> statements = obligation.goal.statements();
  if (scans_in(statements).empty()) return {};
  WordMaker maker(context, inputs, 3);
  constexpr std::size_t length = 24;
  std::vector<Counterexample> cases;
  // Z3 would choose the first position, where a scan has had no time to go wrong.
  for (const std::size_t position : {length / 2, length}) {
    std::vector<Formula> there = statements;
    for (const Input& input : inputs) {
      if (input.role == Input::position) there.push_back(input.unknown == position);
    }
    append(cases, solved_at(context, inputs, there, length, maker));
  }
  append(cases, at_far_constants(obligation.failure, maker));
  return cases;
}

std::vector<Counterexample> suspected_words(Context& context, const Inputs& inputs,
                                            const Obligation& obligation, std::size_t longest) {
  const smt::Problem& problem = obligation.goal.problem();
  const Real& n = unknown_length(inputs);
  WordMaker maker(context, inputs, 3);
  const bool looks_far = longest > longest_cheap_suspect;
  std::vector<Counterexample> suspects;
  if (looks_far) suspects = at_far_constants(obligation.failure, maker);

  const bool has_products = looks_far && shape_of(problem, {}).has_products;
  if (std::optional<smt::Result> found =
          has_products ? small_whole_solution(context, obligation.failure) : std::nullopt) {
    smt::Problem there = problem;
    there.statements.push_back(found->unknowns == found->values);
    const smt::Result whole = solution_of_length(context, there, n <= longest_suspect);
    if (whole.status == smt::Result::satisfiable)
      return maker.filled(whole, {}, fillings_of_a_long_word);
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
                                  is_long ? fillings_of_a_long_word : number_of_fillings));
    ++ranges;
  }
  sort_by_length(suspects, inputs);
  return suspects;
}

}  // namespace lemmacheck::detail
