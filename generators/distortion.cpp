#include "generators/distortion.hpp"

#include <algorithm>
#include <stdexcept>

#include "lib/transformer/layout.hpp"

namespace lemmacheck {
namespace {

Terms on_each(const Block& block, const Rational& weight) {
  Terms terms;
  for (std::size_t i = 0; i < block.size; ++i) terms.push_back({block[i], weight});
  return terms;
}

Block argument(const Operation& f, std::size_t i) { return {i * f.alphabet, f.alphabet}; }
Block outputs(const Operation& f) { return {0, f.alphabet}; }

// Adds units whose outputs cancel in F_s only if the order of units and columns is kept.
void add_ballast(FeedForward& network, const Operation& f, const Rational& ballast,
                 const NumberSystem& numbers) {
  // 0 + b − b + z is z. With z first, z + b saturates and z is lost.
  network.add_unit({}, 1, on_each(outputs(f), ballast));
  network.add_unit({}, 1, on_each(outputs(f), -ballast));
  if (!numbers.is_fixed() || f.arity < 3) return;
  // [B + B] − B is 0. With the third argument first it is B.
  const Rational& largest = numbers.fixed_point().largest();
  Terms reads = on_each(argument(f, 0).through(argument(f, 1)), largest);
  for (const Term& term : on_each(argument(f, 2), -largest)) reads.push_back(term);
  network.add_unit(reads, 0, on_each(outputs(f), ballast));
}

void add_rows(FeedForward& network, const Operation& f, const Distortion& distortion,
              const NumberSystem& numbers) {
  Vector right = distortion.right;
  Vector wrong = distortion.wrong;
  if (numbers.is_fixed()) {
    for (Rational& value : right) value = numbers.round(round_up(value, numbers.precision()));
    for (Rational& value : wrong) value = numbers.round(round_down(value, numbers.precision()));
  }
  const Rational penalty = numbers.round(distortion.penalty);
  const std::vector<Word> rows = all_words(f.alphabet, f.arity);
  for (std::size_t r = 0; r < rows.size(); ++r) {
    const Symbol value = f(rows[r]);
    Terms writes;
    for (Symbol c = 0; c < f.alphabet; ++c) {
      writes.push_back({c, c == value ? right[r % right.size()] : wrong[(r + c) % wrong.size()]});
    }
    network.add_unit(detail::mismatch_terms(rows[r], f.alphabet, penalty), 1, writes);
  }
}

// Adds units that are 0 on one-hot arguments. On others, (12) allows any output.
void add_junk(FeedForward& network, const Operation& f, const Rational& junk) {
  Terms writes = on_each(outputs(f), junk);
  for (Term& term : writes) term.weight *= term.index % 2 == 0 ? 1 : -1;
  for (std::size_t i = 0; i < f.arity; ++i) {
    network.add_unit(on_each(argument(f, i), 1), -1, writes);
    network.add_unit(on_each(argument(f, i), -1), 1, writes);
  }
}

}  // namespace

bool is_within(const Distortion& distortion, const Rational& delta) {
  return !distortion.right.empty() && std::ranges::min(distortion.right) >= 1 - delta &&
         !distortion.wrong.empty() && std::ranges::max(distortion.wrong) <= delta &&
         distortion.penalty >= 1;
}

FeedForward distorted_table(const Operation& f, const Distortion& distortion,
                            const NumberSystem& numbers) {
  validate(f);
  if (distortion.right.empty() || distortion.wrong.empty()) {
    throw std::invalid_argument("a distortion needs at least one right and one wrong value");
  }
  FeedForward network = FeedForward::empty(f.arity * f.alphabet, f.alphabet);
  if (distortion.ballast != 0) add_ballast(network, f, numbers.round(distortion.ballast), numbers);
  add_rows(network, f, distortion, numbers);
  if (distortion.junk != 0) add_junk(network, f, numbers.round(distortion.junk));
  return network;
}

Approximator distorted(const Distortion& distortion, const NumberSystem& numbers) {
  return [=](const Operation& f) { return distorted_table(f, distortion, numbers); };
}

bool approximates(const Vector& z, Symbol symbol, const Rational& delta) {
  for (Symbol c = 0; c < z.size(); ++c) {
    if (c == symbol ? z[c] < 1 - delta : z[c] > delta) return false;
  }
  return symbol < z.size();
}

}  // namespace lemmacheck
