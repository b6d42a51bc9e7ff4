#include "lib/construct/approximator.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "lib/detail/refuse.hpp"
#include "lib/graph/function.hpp"
#include "lib/transformer/layout.hpp"

namespace lemmacheck {
namespace {

// Up to 3 arguments on 4 symbols we keep the table, since the proof of the whole Theorem 3.5 covers
// only tables.
bool has_a_small_table(const Operation& f) {
  constexpr std::size_t most_rows = 16;
  return (f.arity <= 3 && f.alphabet <= 4) ||
         detail::count_words(f.alphabet, f.arity).value_or(detail::max_table_rows) <= most_rows;
}

bool has_family(const Operation& f, std::initializer_list<Family> families) {
  const auto* family = std::get_if<Family>(&f.function.rule);
  return family != nullptr && std::ranges::find(families, *family) != families.end();
}

Block argument_block(std::size_t i, std::size_t alphabet) { return {i * alphabet, alphabet}; }

// On a large alphabet, a row has far fewer matches than mismatches. Up to 3 of them fit F_2.
bool counts_matches(const Operation& f) { return f.alphabet > 8 && f.arity >= 1 && f.arity <= 3; }

// f(x) = value[c] for the count c = Σ_i weight[x_i]. Counts past the end take the last value.
struct Counting {
  std::vector<std::size_t> weight;
  Word value;
};

// f as a function of a count, if it is one and its table is not small.
std::optional<Counting> as_counting(const Operation& f) {
  if (std::holds_alternative<Table>(f.function.rule) ||
      has_family(f, {Family::product, Family::s3_product}) || f.arity < 2 ||
      (f.arity == 2 && counts_matches(f)) || has_a_small_table(f)) {
    return {};
  }
  // AND is settled by its first false argument, so it counts those.
  const bool counts_false = has_family(f, {Family::logical_and, Family::logical_nand});
  const Symbol largest = has_family(f, {Family::sum}) ? f.alphabet - 1 : 1;
  Counting counting;
  for (Symbol x = 0; x < f.alphabet; ++x) {
    counting.weight.push_back(counts_false ? 1 - std::min(x, largest) : std::min(x, largest));
  }
  if (has_family(f, {Family::sum})) {
    for (std::size_t c = 0; c <= f.arity * largest; ++c) counting.value.push_back(c % f.alphabet);
    return counting;
  }
  Word x(f.arity, counts_false ? 1 : 0);
  counting.value.push_back(f(x));
  for (Symbol& argument : x) {
    argument = 1 - argument;
    counting.value.push_back(f(x));
  }
  Word& value = counting.value;
  while (value.size() > 1 && value.back() == value[value.size() - 2]) value.pop_back();
  return counting;
}

// With 1[c < k] = ReLU(k − c) − ReLU(k − 1 − c), the output is
//   e(value[last]) + Σ_k 1[c < k]·(e(value[k − 1]) − e(value[k])).
// The fold of −c may saturate harmlessly as long as every k is in F_s.
FeedForward counting_network(const Operation& f, const Counting& counting) {
  Terms minus_count;
  for (std::size_t i = 0; i < f.arity; ++i) {
    for (Symbol x = 0; x < f.alphabet; ++x) {
      minus_count.push_back({argument_block(i, f.alphabet)[x], -Rational(counting.weight[x])});
    }
  }
  std::erase_if(minus_count, [](const Term& term) { return term.weight == 0; });
  FeedForward network = FeedForward::empty(f.arity * f.alphabet, f.alphabet);
  network.add_unit({}, 1, {{counting.value.back(), 1}});
  for (std::size_t k = counting.value.size() - 1; k >= 1; --k) {
    const Symbol below = counting.value[k - 1];
    const Symbol above = counting.value[k];
    if (below == above) continue;
    network.add_unit(minus_count, k, {{below, 1}, {above, -1}});
    if (k > 1) network.add_unit(minus_count, k - 1, {{below, -1}, {above, 1}});
  }
  return network;
}

// ReLU(matches − (arity − 1)) is 1 on its own row and 0 on the others.
FeedForward table_by_matches(const Operation& f) {
  FeedForward network = FeedForward::empty(f.arity * f.alphabet, f.alphabet);
  for (const Word& row : all_words(f.alphabet, f.arity)) {
    Terms matches;
    for (std::size_t i = 0; i < f.arity; ++i)
      matches.push_back({argument_block(i, f.alphabet)[row[i]], 1});
    network.add_unit(matches, 1 - Rational(f.arity), {{f(row), 1}});
  }
  return network;
}

}  // namespace

Terms detail::mismatch_terms(const Word& row, std::size_t alphabet, const Rational& penalty) {
  const Rational weight = -penalty;
  Terms terms;
  terms.reserve(row.size() * (alphabet - 1));
  for (std::size_t i = 0; i < row.size(); ++i) {
    for (Symbol x = 0; x < alphabet; ++x) {
      if (x != row[i]) terms.push_back({i * alphabet + x, weight});
    }
  }
  return terms;
}

FeedForward lookup_table_of(std::size_t alphabet, std::size_t arity, const RealVector& values) {
  const std::vector<Word> rows = all_words(alphabet, arity);
  detail::require_size("the table", values.size(), rows.size());
  FeedForward network = FeedForward::empty(arity * alphabet, alphabet);
  for (std::size_t r = 0; r < rows.size(); ++r) {
    Terms writes;  // e(values[r])
    for (Symbol x = 0; x < alphabet; ++x) {
      if (const Real is_x = values[r] == x; !detail::is_literally(is_x, 0))
        writes.push_back({x, is_x});
    }
    network.add_unit(detail::mismatch_terms(rows[r], alphabet), 1, writes);
  }
  return network;
}

FeedForward lookup_table(const Operation& f) {
  validate(f);
  RealVector values;
  for (const Word& row : all_words(f.alphabet, f.arity)) values.emplace_back(f(row));
  return lookup_table_of(f.alphabet, f.arity, values);
}

FeedForward exact_approximator(const Operation& f) {
  validate(f);
  if (const auto counting = as_counting(f)) return counting_network(f, *counting);
  return counts_matches(f) ? table_by_matches(f) : lookup_table(f);
}

std::size_t detail::approximator_size(const Operation& f) {
  validate(f);
  if (const auto counting = as_counting(f))
    return 2 * counting->value.size() * (f.arity * (f.alphabet - 1) + 3);
  const auto rows = detail::count_words(f.alphabet, f.arity);
  if (!rows) {
    detail::refuse("\"{}\" of {} arguments needs a table past the limit of {} rows",
                   f.function.name, f.arity, detail::max_table_rows);
  }
  return *rows * (f.arity * (counts_matches(f) ? 1 : f.alphabet - 1) + 2);
}

int approximator_precision(const Operation& f) {
  validate(f);
  const auto counting = as_counting(f);
  std::size_t largest_sum = 0;
  if (counting) {
    largest_sum = counting->value.size() - 1;
  } else if (counts_matches(f)) {
    largest_sum = f.arity;
  }
  return std::max(1, static_cast<int>(std::bit_width(largest_sum)));
}

}  // namespace lemmacheck
