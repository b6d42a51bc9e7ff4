#pragma once

#include <lemmacheck.hpp>

// Zhu et al.'s two layers, with the token embeddings U = I.

namespace lemmacheck::zhu {

/// ω^k = M^(−2k/d) for k = 1 to d/2, with M = 10^4. They are fractions for d = 2, 4 and 8.
inline RealVector frequencies(std::size_t d) {
  RC_PRE(d == 2 || d == 4 || d == 8);
  const Real omega(1, d == 2 ? 10'000 : d == 4 ? 100 : 10);
  RealVector all{omega};
  while (2 * all.size() < d) all.push_back(all.back() * omega);
  return all;
}

/// R^(ℓ)·p, of Lemma 4.
inline RealVector shifted(const RealVector& p, std::size_t l, const RealVector& omegas) {
  RealVector r = sinusoid(l, omegas);
  for (std::size_t k = 0; k < r.size(); k += 2)
    std::tie(r[k], r[k + 1]) =
        std::pair(r[k] * p[k] - r[k + 1] * p[k + 1], r[k + 1] * p[k] + r[k] * p[k + 1]);
  return r;
}

/// ε_T of Lemma 5, for T ≥ 2.
inline Real gap(std::size_t t, const RealVector& omegas) {
  Real sum;
  for (const Real& omega : omegas) {
    Real most = -1;
    for (std::size_t lag = 1; lag < t; ++lag) most = std::max(most, cos(lag * omega));
    sum = sum + 1 - most;
  }
  return sum;
}

/// An η with which (3) and (4) pass 1 − ε.
inline Real sharpness(std::size_t t, const RealVector& omegas, const Real& epsilon) {
  return ceil((log(t / epsilon) / gap(t, omegas)).bounds(4).high);
}

/// ⟨ũ of all tokens but x, content⟩.
inline Real other_than(Symbol x, const RealVector& content) {
  Real sum;
  for (Symbol v = 0; v < content.size(); ++v) sum = v == x ? sum : sum + content[v];
  return sum;
}

/// x, and then `factor` times y.
inline RealVector stacked(RealVector x, const Real& factor, const RealVector& y) {
  for (const Real& value : y) x.push_back(factor * value);
  return x;
}

/// The vertices are tokens 0 to n − 1, and these follow them.
enum Special : Symbol { start, edge, question, reasoning, answer, specials };

struct Model {
  std::size_t vertices, length;  ///< n and T
  RealVector omegas;
  Layout layout;
  Block content = layout.add("content", vertices + specials);
  Block buffer_1 = layout.add("buffer 1", vertices + specials);
  Block buffer_2 = layout.add("buffer 2", vertices + specials);
  Block position = layout.add("position", 2 * omegas.size());

  /// Lemma 3: at the token x look ℓ back, and elsewhere at position 1. V drops <s>. Q and K are
  /// irrational, so maps give the q_i and k_i that the paper derives from them.
  Head chooser(Symbol x, std::size_t l, const Real& epsilon, const Block& target) const {
    Real xi;
    for (std::size_t j = 2; j <= length; ++j)
      xi = std::max(
          xi, 2 * position.size / (omegas.size() - dot(sinusoid(1, omegas), sinusoid(j, omegas))));
    Head head{.value = layout.read(content),
              .output = layout.write(target),
              .mask = Mask::causal,
              .temperature = 1 / sharpness(length, omegas, epsilon)};
    head.value.add(vertices + start, content[vertices + start], -1);
    head.query_map = [=, *this](const RealVector& h) {
      return stacked(slice(h, position), xi * other_than(x, slice(h, content)),
                     sinusoid(1, omegas));
    };
    head.key_map = [=, *this](const RealVector& h) {
      return stacked(shifted(slice(h, position), l, omegas), 1, slice(h, position));
    };
    return head;
  }

  /// Propositions B.1 and B.2. The threshold 1/(2√n) is no fraction, so the MLP is a map.
  Layer first_layer() const {
    const Real epsilon = 1 / (2 * sqrt(Real(vertices)));
    const auto filter = [=, end = position.begin](RealVector h) {
      for (Coordinate c = 0; c < h.size(); ++c) h[c] = c < end && h[c] >= epsilon ? 1 : 0;
      return h;
    };
    const auto head = [&](Special x, std::size_t l, const Block& target) {
      return chooser(vertices + x, l, epsilon / 5, target);
    };
    return {
        .heads = {head(edge, 2, buffer_1), head(edge, 1, buffer_2), head(reasoning, 2, buffer_2),
                  head(reasoning, 1, buffer_2), head(answer, 1, buffer_1)},
        .map = filter,
        .feed_forward_residual = false,
        .after_feed_forward = Norm{Norm::euclidean}};
  }

  /// Propositions B.3 and B.4, with the threshold ε. τ keeps the noise below ε/4.
  Layer second_layer(const Rational& epsilon) const {
    const Real tau =
        ceil((sqrt(Real(3 * vertices + 3)) * log(Real(8 * length / epsilon))).bounds(4).high);
    Head head{.query = layout.read(content),
              .key = layout.read(buffer_1),
              .value = layout.read(buffer_2),
              .output = layout.write(content),
              .mask = Mask::causal,
              .temperature = 1 / tau};
    head.key.add(vertices + answer, content[vertices + reasoning], 1);
    FeedForward filter = FeedForward::empty(layout.width());
    filter.activation = Activation::step;
    for (Coordinate c = 0; c < buffer_1.end(); ++c)
      filter.add_unit({{c, 1}}, -epsilon, {{c % content.size, 1}});
    return {.heads = {head},
            .feed_forward = filter,
            .feed_forward_residual = false,
            .after_feed_forward = Norm{Norm::euclidean}};
  }

  Transformer with(std::vector<Layer> layers) const {
    return {.layout = layout,
            .word_embedding = layout.read(content),
            .layers = std::move(layers),
            .output = layout.read(content),
            .position_function = [*this](Position i, std::size_t) {
              return stacked(RealVector(position.begin), 1, sinusoid(i, omegas));
            }};
  }

  /// The unit vector with equal weight on these coordinates, each as often as it is listed.
  RealVector superposition(const Word& coordinates) const {
    RealVector h(layout.width());
    for (const Coordinate c : coordinates) h.at(c) = h.at(c) + 1;
    return normalise({Norm::euclidean}, h, NumberSystem::real());
  }
};

/// Figure 1.
inline Word prompt_of(const Digraph& g) {
  Word tokens{g.vertices + start};
  for (const auto& [from, to] : g.edges) tokens.insert(tokens.end(), {from, to, g.vertices + edge});
  tokens.insert(tokens.end(), {g.vertices + question, g.targets.at(0), g.targets.at(1),
                               g.vertices + reasoning, g.source});
  return tokens;
}

/// What Proposition B.4 has, and its repair.
inline Rational printed_threshold(const Digraph& g) { return {1, 4 * g.vertices}; }
inline Rational repaired_threshold(const Digraph& g) { return {1, 4 * g.edges.size()}; }

}  // namespace lemmacheck::zhu
