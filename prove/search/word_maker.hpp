#pragma once

#include <random>

#include "prove/search/concrete_cases.hpp"

namespace lemmacheck::detail {

/// The effort of each question to Z3 whose answer is only used to find a word.
constexpr unsigned effort_for_a_word = 10'000'000;
/// No longer word is fitted to the preconditions.
constexpr std::size_t longest_fitted_word = 2048;

/// Z3 gives only a few entries of a word. A filling is one way to choose the others, such as at
/// random or all zeros. They have a fixed order, so a caller only says how many to use.
constexpr std::size_t number_of_fillings = 10;
constexpr std::size_t fillings_of_a_long_word = 8;

/// Makes the cases of a proof for every length. One seed always gives the same cases.
class WordMaker {
 public:
  WordMaker(const Context& context, const Inputs& inputs, unsigned seed);

  /// A case of length n. Its positions are often the first or the last, and its words are often
  /// nearly constant. Its unknown elements come from `values`, or are 0 if that is empty.
  Counterexample at_random(const NumberSystem& numbers, std::size_t n, RealVector values);

  /// Asks Z3 for a solution whose length is from `least` to `most`, and gives one case for each
  /// filling. Gives none if Z3 finds no solution.
  std::vector<Counterexample> fitted(smt::Problem problem, const NumberSystem& numbers,
                                     std::size_t least, std::size_t most, std::size_t fillings);
  /// The same for a solution that has been found. `watched` has each entry of a word that Z3 was
  /// asked about, followed by its position.
  std::vector<Counterexample> filled(const smt::Result& solution, const RealVector& watched,
                                     std::size_t fillings);

  /// Cases of that length, in which each position and each count equals the length.
  std::vector<Counterexample> at_the_end(std::size_t length);

 private:
  bool has_tokens_or_counts() const;
  std::size_t below(std::size_t count) { return random_() / 16 % count; }
  Real random_entry(const WordKind& kind, const NumberSystem& numbers, std::size_t j);
  std::vector<RealVector> random_words(const NumberSystem& numbers, std::size_t n);
  void fill(Counterexample& values, std::size_t (*symbol_at)(std::size_t j)) const;
  void put(Counterexample& values, const Real& name, const Real& j, const Real& entry) const;

  const Context& context_;
  Inputs numbers_, words_;
  std::minstd_rand random_;
};

}  // namespace lemmacheck::detail
