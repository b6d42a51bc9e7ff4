#pragma once

#include "properties/zhu/construction.hpp"

// The task of Section 3, and the input of Section B.2.

namespace lemmacheck::zhu {

/// One pass on the prompt, C true thoughts and <A>.
struct Pass {
  const Digraph& g;
  std::size_t thoughts;  ///< C
  std::size_t d_pe = 2;
  Word prompt = prompt_of(g);
  Model m{g.vertices, prompt.size() + thoughts + 1, frequencies(d_pe)};

  bool is_thought(Position i) const { return prompt.size() < i && i < m.length; }
  /// At a position that holds no thought.
  Symbol token_at(Position i) const { return i == m.length ? g.vertices + answer : prompt[i - 1]; }
  bool holds(Position i, Special x) const {
    return !is_thought(i) && token_at(i) == g.vertices + x;
  }

  /// h_i, by (5).
  RealVector input_at(Position i) const {
    return m.superposition(is_thought(i) ? reached(g, i - prompt.size()) : Word{token_at(i)});
  }

  /// What Proposition B.2 says that the first layer makes of it.
  RealVector after_first_layer(Position i) const {
    if (is_thought(i)) return input_at(i);
    Word parts{token_at(i)};
    if (holds(i, edge)) {
      parts.push_back(m.buffer_1[token_at(i - 2)]);
      parts.push_back(m.buffer_2[token_at(i - 1)]);
    } else if (holds(i, reasoning)) {
      for (const Symbol candidate : g.targets) parts.push_back(m.buffer_2[candidate]);
    } else if (holds(i, answer)) {
      for (const Symbol v : reached(g, thoughts)) parts.push_back(m.buffer_1[v]);
    }
    return m.superposition(parts);
  }

  /// The second layer alone, on those vectors.
  std::vector<Trace> run_second_layer(const Rational& epsilon, const NumberSystem& numbers) const {
    std::vector<RealVector> inputs;
    for (Position i = 1; i <= m.length; ++i) inputs.push_back(after_first_layer(i));
    return encode_vectors({.layout = m.layout, .layers = {m.second_layer(epsilon)}}, inputs,
                          numbers);
  }
};

/// Discards the case unless exactly one candidate is reachable, as Section 3 promises.
inline void assume_the_promise(const Digraph& g) {
  RC_PRE(g.targets.size() == 2 && reaches(g, g.targets[0]) != reaches(g, g.targets[1]));
}

/// Without an edge, Proposition B.3 divides by 0. The promise then makes the root a candidate.
inline bool root_has_an_edge(const Digraph& g) {
  return std::ranges::count(g.edges, g.source, &Digraph::Edge::from) > 0;
}

/// If `least` is 3 or more, the root is never a candidate, which suits a counterexample.
inline auto graphs(std::size_t least, std::size_t most) {
  return in_reals().with("graph", gen::digraph({least, most}));
}

/// The graphs whose root has an edge, as Proposition B.3 needs.
inline auto graphs_with_an_edge(std::size_t least, std::size_t most) {
  return in_reals().with("graph", rc::gen::suchThat(gen::digraph({least, most}), root_has_an_edge));
}

using ThresholdOf = Rational (*)(const Digraph&);

}  // namespace lemmacheck::zhu
