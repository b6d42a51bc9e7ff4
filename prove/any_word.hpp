#pragma once

#include <functional>

#include "lib/number/vector.hpp"
#include "prove/kernel/word_kind.hpp"

// Words whose length may be unknown, and ways to say what holds of all their positions. A position
// that is not whole stands for the whole number below it.

namespace lemmacheck {

class AnyWord;

namespace detail {
/// The word that has the values of a function, or of an unknown word, up to that length.
AnyWord word_of(const Real& length, const Real& function);
/// The inverse. Outside the word, the function has the least entry of that kind.
Real function_of(const AnyWord& word, const WordKind& kind = {});
}  // namespace detail

/// A symbol, or any other number, at each position from 1 to the length.
class AnyWord {
 public:
  /// In a proof, `at` becomes a formula at once, as a map does.
  AnyWord(const Real& length, std::function<Real(const Real& j)> at);
  // NOLINTBEGIN(google-explicit-constructor)
  AnyWord(RealVector entries);
  template <std::convertible_to<Real> Number>
  AnyWord(const std::vector<Number>& entries) : AnyWord(RealVector(entries)) {}
  // NOLINTEND(google-explicit-constructor)

  const Real& length() const { return length_; }
  /// It is 0 outside the word.
  Real operator[](const Real& j) const;
  /// The same word after one more symbol, such as a start token.
  AnyWord after(const Real& first) const;
  /// Throws std::invalid_argument if the length is unknown.
  RealVector entries() const;

 private:
  friend AnyWord detail::word_of(const Real& length, const Real& function);
  AnyWord() = default;

  Real length_;
  std::function<Real(const Real&)> at_;
};

// These take the place of a loop over j from 1 to `limit`. In a proof for every length, the
// callback is called on an unknown j, and its formula is what runs, on concrete words too. It must
// then have a value at every j, and keep no state. It may call these functions itself.

/// The state after that many steps, where step j takes a state to `step(state, j)`.
Real scan(const Real& limit, const Real& start,
          const std::function<Real(const Real& state, const Real& j)>& step);

// These are scans too.

/// Σ term(j).
Real sum_up_to(const Real& limit, const std::function<Real(const Real& j)>& term);
/// The least j that has the property, or else 0.
Real first_up_to(const Real& limit, const std::function<Formula(const Real& j)>& property);
/// The greatest j that has the property, or else 0.
Real last_up_to(const Real& limit, const std::function<Formula(const Real& j)>& property);
/// Whether each j has it.
Formula all_up_to(const Real& limit, const std::function<Formula(const Real& j)>& property);

/// Whether each k from 0 to the limit has the property. A proof must show that 0 has it, and that k
/// has it if k − 1 does. All that follows in the body may then use it, at any k.
Formula by_induction(const Real& limit, const std::function<Formula(const Real& k)>& property);

}  // namespace lemmacheck
