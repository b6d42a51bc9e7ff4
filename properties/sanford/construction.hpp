#pragma once

#include <bit>

#include <lemmacheck.hpp>

// Sanford, Hsu and Telgarsky's heads. Q, K and V are any functions of one position's vector.

namespace lemmacheck::sanford {

/// A position's vector. Position 0 is the start token, and symbol 0 is ⊥, so Σ counts from 1.
enum Slot : Coordinate {
  index,
  symbol,
  previous,  ///< X_(i−1)
  pointer,   ///< find^(2^t)(i)
  carried,   ///< the symbol that the bits of k so far lead to
  first_fetched,
  second_fetched,
  width
};

/// What the proof of Lemma D.2 has, and its repair.
constexpr int printed_stretch = 1, repaired_stretch = 2;

/// The angle of symbol a at position i, in units of 2π/(stretch·N·|Σ|).
template <class Number>
Number phase(int stretch, const Number& n, const Number& a, const Number& i) {
  return stretch * n * a + i;
}

inline RealVector on_circle(const Real& units, const Real& turn) {
  return sinusoid(units / turn, {2 * Real::pi()});
}

/// Lemma A.2's c for N keys: with it, values of size up to `most` come out within 2^-bits.
inline Real scale_for(const Real& margin, std::size_t n, std::size_t most, int bits) {
  return ceil((log(Real(2 * n * most) * Rational::power_of_two(bits)) / margin).bounds(4).high);
}

/// A causal softmax head that adds two slots of the best key to the fetched ones. Its best score
/// leads by at least that of half a unit out of `turn`.
inline Head scaled_head(const VectorMap& query, const VectorMap& key, Slot first, Slot second,
                        std::size_t n, const Real& turn) {
  Head head{.value = Matrix(2, width),
            .output = Matrix(width, 2),
            .mask = Mask::causal,
            .query_map = query,
            .key_map = key,
            .temperature = 1 / scale_for(1 - cos(Real::pi() / turn), n + 1, 2 * n + 8, 2)};
  head.value.add(0, first, 1);
  head.value.add(1, second, 1);
  head.output.add(first_fetched, 0, Matrix::identity(2));
  return head;
}

/// Lemma D.1. It has no start token, so that one's key is 0.
inline Head look_up(std::size_t n, const std::function<Real(const RealVector&)>& tau, Slot first,
                    Slot second) {
  return scaled_head(
      [=](const RealVector& x) { return on_circle(tau(x), n); },
      [=](const RealVector& x) { return x[index] == 0 ? RealVector(2) : on_circle(x[index], n); },
      first, second, n, n);
}

/// Lemma D.2, for μ2 = symbol and ρ = (index, symbol). The start key has `start` − 1/2 units.
inline Head last_occurrence(std::size_t n, std::size_t symbols, Slot mu_1, int stretch,
                            const Real& start) {
  const Real turn = Real(n * symbols) * stretch;
  const auto embedded = [=](const RealVector& x, Slot mu, int last) {
    RealVector point = on_circle(phase<Real>(stretch, n, x[mu], x[index]), turn);
    point.emplace_back(last);
    return point;
  };
  const auto key = [=](const RealVector& x) {
    if (x[index] == 0) return RealVector{0, 0, on_circle(start - Real(1, 2), turn)[0]};
    return x[mu_1] == 0 ? RealVector{0, 0, -2} : embedded(x, mu_1, 0);  // ⊥ never wins
  };
  return scaled_head([=](const RealVector& x) { return embedded(x, symbol, 1); }, key, index,
                     symbol, std::max(n, symbols), turn);
}

/// The head, and then a map that rounds what it fetched (Definition A.1) and files it by `keep`.
inline Layer layer_of(const Head& head,
                      const std::function<void(RealVector&, const Real&, const Real&)>& keep) {
  const auto map = [=](RealVector x) {
    const auto take = [&](Slot slot) { return nearest_whole(std::exchange(x[slot], 0)); };
    const Real first = take(first_fetched);
    keep(x, first, take(second_fetched));
    return x;
  };
  return {.heads = {head}, .map = map, .feed_forward_residual = false};
}

/// Runs the layers on the start token and the word. `others` fills the slot `previous`.
inline std::vector<RealTrace> run_on(const std::vector<Layer>& layers, const Word& word,
                                     const NumberSystem& numbers, const Word& others = {}) {
  Transformer model{.layers = layers};
  model.layout.add("state", width);
  std::vector<RealVector> words(word.size() + 1, RealVector(width));
  for (std::size_t i = 1; i <= word.size(); ++i) {
    words[i][index] = i;
    words[i][symbol] = word[i - 1] + 1;
    if (!others.empty()) words[i][previous] = others.at(i - 1) + 1;
  }
  return encode_vectors(model, words, numbers);
}

}  // namespace lemmacheck::sanford
