#pragma once

#include <lemmacheck.hpp>

// Sanford, Hsu and Telgarsky's heads. Their model lets Q, K and V be any functions of one
// position's vector, so here Q and K are maps of the printed formulas.

namespace lemmacheck::sanford {

/// A position's vector, with one number in each block. Position 0 is the start token, and symbol 0
/// is ⊥, so Σ counts from 1.
struct Stream {
  Layout layout;
  Block index = layout.add("i", 1);
  Block symbol = layout.add("X_i", 1);
  /// X_(i−1) in Theorem 4.2. In a lemma on its own, it is τ(i) or μ1(X_i).
  Block previous = layout.add("X_(i−1)", 1);
  /// find^(2^t)(i), after t look-ups.
  Block pointer = layout.add("pointer", 1);
  /// The symbol that the bits of k so far lead to.
  Block carried = layout.add("carried", 1);
  /// Where each head puts two numbers from the position that it chose.
  Block fetched = layout.add("fetched", 2);
};
inline const Stream h;

/// Our constant c for Lemma A.2, on N keys. With it, values of size up to `most` come out within
/// 2^-bits.
Real scale_for(const Real& margin, std::size_t n, std::size_t most, int bits);

/// Lemma D.1: position i fetches two blocks of position τ(i) ≤ i. The lemma has no start token, so
/// that one's key is 0.
Head look_up(std::size_t n, const std::function<Real(const RealVector&)>& tau, const Block& first,
             const Block& second);

/// The angles of Lemma D.2, counted in units of 2π/(stretch·N·|Σ|).
struct Angles {
  Real n;
  int stretch;
  /// The start token scores the cosine of this.
  Real start = n - Real(1, 2);

  Real of(const Real& symbol, const Real& i) const { return stretch * n * symbol + i; }
  Real full_turn(const Real& symbols) const { return stretch * n * symbols; }
};
inline Angles printed_angles(const Real& n) { return {n, 1}; }
inline Angles repaired_angles(const Real& n) { return {n, 2}; }

/// Lemma D.2, for μ2 = X_i and ρ = (i, X_i): position i fetches from the last i′ ≤ i whose block μ1
/// holds X_i, or else from the start token.
Head last_occurrence(std::size_t n, std::size_t symbols, const Block& mu_1, const Angles& angles);

/// Stores two fetched numbers in a position's vector.
using Store = std::function<void(RealVector& x, const Real& first, const Real& second)>;
/// The head, and then a map that rounds what it fetched, as Definition A.1 does, and stores it.
Layer layer_of(const Head& head, const Store& store);

/// Runs the layers on the start token and the word. `previous` may fill the block of that name.
/// The symbols of both count from 0.
std::vector<Trace> run_on(const std::vector<Layer>& layers, const RealVector& word,
                          const NumberSystem& numbers, const RealVector& previous = {});

/// The place of the paper's i. A trace counts the start token as its position 1.
inline Where at(const std::string& step, std::size_t i, std::optional<std::size_t> layer = {}) {
  return {step, i + 1, layer};
}
inline std::string index_text(std::size_t i) {
  return "\nposition " + std::to_string(i + 1) + " is the paper's i = " + std::to_string(i) +
         ", since the start token, i = 0, comes first";
}

}  // namespace lemmacheck::sanford
