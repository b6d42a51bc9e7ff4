#pragma once

#include <lemmacheck.hpp>

// Zhu et al.'s two layers, as the matrices of Appendix B, with the token embeddings U = I.

namespace lemmacheck::zhu {

/// ω^k = M^(−2k/d) for k = 1 to d/2, with M = 10^4. They are fractions for d = 2, 4 and 8.
RealVector frequencies(std::size_t d);
/// R^(ℓ) of Lemma 4, which turns p̄_i into p̄_(i+ℓ).
Matrix rotation(std::size_t l, const RealVector& omegas);
/// ε_T of Lemma 5, for T ≥ 2.
Real gap(std::size_t t, const RealVector& omegas);
/// An η with which (3) and (4) exceed 1 − ε.
Real sharpness(std::size_t t, const RealVector& omegas, const Real& epsilon);

/// u ⊗ v = u·vᵀ.
Matrix outer(const RealVector& u, const RealVector& v);
/// The sum of the embeddings of all tokens but x.
Vector all_but(Symbol x, std::size_t tokens);

/// The vertices are tokens 0 to n − 1, and these follow them: <s>, <e>, <Q>, <R> and <A>.
enum Special : Symbol { start, edge, question, reasoning, answer, specials };

struct Model {
  std::size_t vertices;  ///< n
  std::size_t length;    ///< T
  RealVector omegas;

  std::size_t tokens = vertices + specials;
  Layout layout;
  Block content = layout.add("content", tokens);
  Block buffer_1 = layout.add("buffer 1", tokens);
  Block buffer_2 = layout.add("buffer 2", tokens);
  Block position = layout.add("position", 2 * omegas.size());

  /// ũ of a special token.
  Vector u(Special x) const { return one_hot(vertices + x, tokens); }

  /// Lemma 3: at the token x look ℓ back, and elsewhere at position 1, with a weight over 1 − ε.
  Head chooser(Symbol x, std::size_t l, const Real& epsilon, const Block& target) const;
  /// Propositions B.1 and B.2.
  Layer first_layer() const;
  /// Proposition B.4, with the threshold ε.
  FeedForward filter(const Real& epsilon) const;
  /// The head of Proposition B.3, and then the filter.
  Layer second_layer(const Rational& epsilon) const;
  /// These layers between the embeddings and W_O.
  Transformer with(std::vector<Layer> layers) const;
  /// Both layers, with the threshold ε.
  Transformer whole(const Rational& epsilon) const {
    return with({first_layer(), second_layer(epsilon)});
  }

  /// The unit vector with equal weight on these coordinates, each as often as it is listed.
  RealVector superposition(const Word& coordinates) const;
};

/// Figure 1.
Word prompt_of(const Digraph& g);

/// What Proposition B.4 has, and its repair.
inline Rational printed_threshold(const Digraph& g) { return {1, 4 * g.vertices}; }
inline Real threshold_for_edges(const Real& m) { return 1 / (4 * m); }
inline Rational repaired_threshold(const Digraph& g) {
  return Rational(threshold_for_edges(g.edges.size()));
}

}  // namespace lemmacheck::zhu
