#include "prove/detail/word_cases.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "prove/detail/plain_cases.hpp"

namespace lemmacheck::detail {
namespace {

constexpr unsigned effort_for_a_word = 10'000'000;
constexpr std::size_t longest_run = 2048;
constexpr std::array<std::size_t, 16> lengths{1, 2, 3, 2, 4,  3,  5,  6,
                                              3, 7, 8, 4, 12, 17, 33, long_length + 1};
// Shrinking runs at most so many positions in all.
constexpr std::size_t most_positions_in_shrinking = 40'000;

// "length 3, position 3, rival 1": where Z3 finds that the step fails.
std::string place_of_failure(Theory& theory, const Formula& is_short) {
  Query query = theory.query_for(theory.failure && is_short, effort_for_a_word);
  query.needs_values = true;
  std::vector<std::string> names{"length"};
  query.watched = {theory.length.value()};
  const RealVector mentioned = parts_of({theory.failure});
  for (const auto& [name, x] : theory.failed_step.named) {
    const auto is_x = [&x = x](const Real& part) { return is_same_formula(part, x); };
    if (step_of(x) == Step::unknown && std::ranges::none_of(mentioned, is_x)) continue;
    names.push_back(name);
    query.watched.push_back(x);
  }
  const Search search = ask_z3(theory.z3, query);
  std::string place;
  for (std::size_t k = 0; k < search.watched.size(); ++k)
    place += fmt::format("{}{} {}", k == 0 ? "" : ", ", names[k], search.watched[k].to_string());
  return place;
}

// The role of each value of a plain case, which has no auxiliary unknowns.
std::vector<Role> roles_of(const Theory& theory) {
  std::vector<Role> roles = theory.roles;
  std::erase(roles, Role::auxiliary);
  return roles;
}

std::vector<const UnknownFunction*> words_of(const Theory& theory) {
  std::vector<const UnknownFunction*> words;
  for (const UnknownFunction& function : theory.functions) {
    if (function.word) words.push_back(&function);
  }
  return words;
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
  CaseMaker(Theory& theory, unsigned seed)
      : theory_(theory), roles_(roles_of(theory)), words_(words_of(theory)), random_(seed) {}

  // Its positions are often the first or the last, and its words often nearly constant.
  Counterexample at_random(const NumberSystem& numbers, std::size_t n, RealVector values) {
    values.resize(roles_.size());
    for (std::size_t k = 0; k < roles_.size(); ++k) {
      if (roles_[k] == Role::length) values[k] = n;
      if (roles_[k] == Role::position)
        values[k] = std::array{1 + below(n), 1 + below(n), n, n, std::size_t{1}}.at(below(5));
    }
    return {numbers, std::move(values), random_words(numbers, n)};
  }

  // Cases of a length in this range at which Z3 found the statement true. It says what a few
  // positions hold, and the others are filled in several ways.
  std::vector<Counterexample> fitted(const NumberSystem& numbers, const Formula& statement,
                                     std::size_t least, std::size_t most, std::size_t fillings) {
    const Real& n = theory_.length.value();
    Query query = theory_.query_for(statement && least <= n && n <= most, effort_for_a_word);
    query.numbers = numbers;
    query.is_every_precision = false;
    query.needs_values = true;
    if (numbers.is_fixed()) query.grid = Rational::power_of_two(-numbers.precision());
    for (const Real& part : parts_of(query.statements)) {
      if (step_of(part) == Step::applied)
        query.watched.insert(query.watched.end(), {part, RealNode::of(part)->y});
    }
    const Search search = ask_z3(theory_.z3, query);
    if (search.result != Search::found) return {};

    Counterexample found{numbers, {}};
    for (std::size_t k = 0; k < theory_.roles.size(); ++k) {
      if (theory_.roles[k] != Role::auxiliary) found.values.push_back(search.values.values[k]);
    }
    std::vector<Counterexample> cases;
    for (const Filling& filling : std::span(all_fillings).first(fillings)) {
      Counterexample& each = cases.emplace_back(found);
      each.words = random_words(numbers, length_of(found, theory_));
      if (filling.symbol_at != nullptr) fill(each, filling);
      for (std::size_t k = 0; filling.takes_entries && k < query.watched.size(); k += 2)
        put(each, RealNode::of(query.watched[k])->x, search.watched[k + 1], search.watched[k]);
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
    for (const UnknownFunction* function : words_) {
      const std::size_t changes_once_in =
          std::array{std::size_t{1}, std::size_t{1}, 1 + n / 4, 4 * n}.at(below(4));
      RealVector& word = words.emplace_back();
      for (std::size_t j = 1; j <= n; ++j) {
        const bool changes = j == 1 || below(changes_once_in) == 0;
        word.push_back(changes ? random_entry(*function->word, numbers, j) : word.back());
      }
    }
    return words;
  }

  void fill(Counterexample& values, const Filling& filling) const {
    for (std::size_t w = 0; w < words_.size(); ++w) {
      const WordKind& kind = *words_[w]->word;
      for (std::size_t j = 0; kind.entries == WordKind::symbols && j < values.words[w].size(); ++j)
        values.words[w][j] = filling.symbol_at(j) % kind.alphabet;
    }
  }

  void put(Counterexample& values, const Real& name, const Real& j, const Real& entry) const {
    for (std::size_t w = 0; w < words_.size(); ++w) {
      if (is_same_formula(words_[w]->name, name) && 1 <= j && j <= values.words[w].size())
        values.words[w][as_count(j) - 1] = entry;
    }
  }

  static bool has_only_elements(const Counterexample& values) {
    return values.numbers.is_real() ||
           std::ranges::all_of(joined({values.values, joined(values.words)}), as_fraction);
  }

  Theory& theory_;
  std::vector<Role> roles_;
  std::vector<const UnknownFunction*> words_;
  std::minstd_rand random_;
};

// The same case without that many positions after `kept`. Whatever named one of them names the one
// before.
Counterexample without(Counterexample values, const Theory& theory, std::size_t kept,
                       std::size_t count) {
  const auto moved = [&](const Real& j) {
    return j <= kept ? j : std::max<Real>(std::max<Real>(j - count, kept), 1);
  };
  const std::vector<Role> roles = roles_of(theory);
  for (std::size_t k = 0; k < roles.size(); ++k) {
    if (roles[k] == Role::length) values.values[k] -= count;
    if (roles[k] == Role::position) values.values[k] = moved(values.values[k]);
  }
  for (std::size_t w = 0; const UnknownFunction* function : words_of(theory)) {
    RealVector& word = values.words[w++];
    const auto first = word.begin() + static_cast<std::ptrdiff_t>(kept);
    word.erase(first, first + static_cast<std::ptrdiff_t>(count));
    if (function->word->entries == WordKind::positions)
      std::ranges::transform(word, word.begin(), moved);
  }
  return values;
}

}  // namespace

std::size_t length_of(const Counterexample& values, const Theory& theory) {
  const std::vector<Role> roles = roles_of(theory);
  return as_count(values.values.at(
      static_cast<std::size_t>(std::ranges::find(roles, Role::length) - roles.begin())));
}

std::vector<Counterexample> random_word_cases(Theory& theory) {
  const std::vector<NumberSystem> arithmetics = arithmetics_of(theory);
  CaseMaker maker(theory, 1);
  std::vector<Counterexample> cases;
  for (const std::size_t n : lengths) {
    const NumberSystem& numbers =
        arithmetics[std::min<std::size_t>(n / 4, std::min<std::size_t>(2, arithmetics.size() - 1))];
    cases.push_back(maker.at_random(numbers, n, {}));
  }
  return cases;
}

std::vector<Counterexample> word_cases(Theory& theory, std::size_t count) {
  CaseMaker maker(theory, 2);
  std::vector<NumberSystem> arithmetics = arithmetics_of(theory);
  std::vector<Counterexample> cases;
  const auto add = [&](const std::vector<Counterexample>& more) {
    cases.insert(cases.end(), more.begin(), more.end());
  };

  // Codes of the most bits are slow, so that arithmetic gets one short word.
  if (arithmetics.size() > 1) {
    add(maker.fitted(arithmetics.back(), true, 2, 3, 1));
    arithmetics.pop_back();
  }
  bool has_a_long_one = false;
  for (std::size_t k = 0; k < arithmetics.size(); ++k) {
    const std::vector<Counterexample> fitted =
        maker.fitted(arithmetics[k], true, 1, long_length, 2);
    add(fitted);
    for (std::size_t turn = k; turn < count; turn += arithmetics.size())
      add({maker.at_random(arithmetics[k],
                           lengths.at((turn + turn / lengths.size()) % lengths.size()),
                           fitted.empty() ? RealVector() : fitted.front().values)});
    if (has_a_long_one) continue;
    const std::size_t before = cases.size();
    add(maker.fitted(arithmetics[k], true, long_length, 2 * long_length, 4));
    has_a_long_one = cases.size() > before;
  }
  if (!has_a_long_one) add(maker.fitted(arithmetics.back(), true, long_length, longest_run, 4));
  std::ranges::stable_sort(cases, {},
                           [&](const Counterexample& each) { return length_of(each, theory); });
  return cases;
}

Suspects suspects_of(Theory& theory) {
  Suspects suspects;
  CaseMaker maker(theory, 3);
  for (std::size_t most = 2; most <= longest_run && suspects.cases.size() < 3 * all_fillings.size();
       most *= 4) {
    for (const NumberSystem& numbers : arithmetics_of(theory)) {
      const std::vector<Counterexample> cases =
          maker.fitted(numbers, theory.failure, most / 4 + 1, most, all_fillings.size());
      suspects.cases.insert(suspects.cases.end(), cases.begin(), cases.end());
      if (!cases.empty()) break;
    }
  }

  const Real& n = theory.length.value();
  const Formula is_short =
      suspects.cases.empty() ? Formula(true) : n <= length_of(suspects.cases.front(), theory);
  suspects.place = place_of_failure(theory, is_short);
  return suspects;
}

bool has_a_longest_word(Theory& theory) {
  const Formula is_vast = theory.length.value() >= Rational::power_of_two(1024);
  return ask_z3(theory.z3, theory.query_for(is_vast, effort_for_a_word)).result == Search::none;
}

Counterexample shrunk(Counterexample values, const Theory& theory,
                      const std::function<bool(const Counterexample&)>& fails) {
  std::size_t spent = 0;
  const auto take_if_it_fails = [&](const Counterexample& smaller) {
    spent += length_of(smaller, theory);
    const bool is_taken = spent <= most_positions_in_shrinking && fails(smaller);
    if (is_taken) values = smaller;
    return is_taken;
  };
  for (std::size_t count = std::bit_floor(length_of(values, theory)); count > 0; count /= 2) {
    for (std::size_t end = length_of(values, theory);
         end >= count && spent <= most_positions_in_shrinking; end -= count) {
      if (length_of(values, theory) > count &&
          take_if_it_fails(without(values, theory, end - count, count)))
        continue;
      if (length_of(values, theory) > 4 * long_length && end + count < length_of(values, theory))
        break;
    }
  }
  for (std::size_t w = 0; const UnknownFunction* function : words_of(theory)) {
    const Real least = function->word->entries == WordKind::positions ? 1 : 0;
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
