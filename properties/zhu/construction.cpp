#include "properties/zhu/construction.hpp"

namespace lemmacheck::zhu {
namespace {

// A whole number just above x, for a constant that the paper only calls large enough.
Real whole_above(const Real& x) { return ceil(x.bounds(4).high); }

// h ← LayerNorm(MLP(h)), as in Algorithm 1.
Layer normalised_layer(std::vector<Head> heads, FeedForward mlp) {
  return {.heads = std::move(heads),
          .feed_forward = std::move(mlp),
          .feed_forward_residual = false,
          .after_feed_forward = Norm{Norm::euclidean}};
}

}  // namespace

RealVector frequencies(std::size_t d) {
  const std::map<std::size_t, int> inverse_of_omega{{2, 10'000}, {4, 100}, {8, 10}};
  RC_PRE(inverse_of_omega.contains(d));
  const Real omega(1, inverse_of_omega.at(d));
  RealVector all{omega};
  while (2 * all.size() < d) all.push_back(all.back() * omega);
  return all;
}

Matrix rotation(std::size_t l, const RealVector& omegas) {
  Matrix r(2 * omegas.size(), 2 * omegas.size());
  for (std::size_t k = 0; k < omegas.size(); ++k) {
    const Real angle = l * omegas[k];
    r.add(2 * k, 2 * k, Matrix::of({{cos(angle), -sin(angle)}, {sin(angle), cos(angle)}}));
  }
  return r;
}

Real gap(std::size_t t, const RealVector& omegas) {
  Real sum;
  for (const Real& omega : omegas) {
    Real most = -1;
    for (std::size_t lag = 1; lag < t; ++lag) most = std::max(most, cos(lag * omega));
    sum += 1 - most;
  }
  return sum;
}

Real sharpness(std::size_t t, const RealVector& omegas, const Real& epsilon) {
  return whole_above(log(t / epsilon) / gap(t, omegas));
}

Matrix outer(const RealVector& u, const RealVector& v) {
  std::vector<RealVector> rows;
  for (const Real& factor : u) rows.push_back(factor * v);
  return Matrix::of(rows);
}

Vector all_but(Symbol x, std::size_t tokens) { return filled(tokens, 1) + -1 * one_hot(x, tokens); }

Head Model::chooser(Symbol x, std::size_t l, const Real& epsilon, const Block& target) const {
  const RealVector p_1 = sinusoid(1, omegas);
  Real xi;
  for (std::size_t j = 2; j <= length; ++j)
    xi = std::max(xi, 2 * position.size / (dot(p_1, p_1) - dot(p_1, sinusoid(j, omegas))));
  const Real eta = sharpness(length, omegas, epsilon);

  return {.query = stacked({position, xi * outer(p_1, all_but(x, tokens)) * content}),
          .key = eta * stacked({rotation(l, omegas) * position, position}),
          .value = content - outer(u(start), u(start)) * content,
          .output = target,
          .mask = Mask::causal};
}

Layer Model::first_layer() const {
  const Real epsilon = 1 / (2 * sqrt(Real(vertices)));
  const auto copy = [&](Special x, std::size_t l, const Block& target) {
    return chooser(vertices + x, l, epsilon / 5, target);
  };
  const Block filtered = content.through(buffer_2);
  return normalised_layer(
      {copy(edge, 2, buffer_1), copy(edge, 1, buffer_2), copy(reasoning, 2, buffer_2),
       copy(reasoning, 1, buffer_2), copy(answer, 1, buffer_1)},
      network(layout, {{filtered, filtered >= epsilon}}));
}

FeedForward Model::filter(const Real& epsilon) const {
  return network(layout, {{content, (content >= epsilon) + (buffer_1 >= epsilon)}});
}

Layer Model::second_layer(const Rational& epsilon) const {
  // This keeps the noise of Proposition B.3 below ε/4.
  const Real tau = whole_above(sqrt(Real(3 * vertices + 3)) * log(Real(8 * length / epsilon)));
  const Head follow_edges{.query = content,
                          .key = tau * (outer(u(answer), u(reasoning)) * content + buffer_1),
                          .value = buffer_2,
                          .output = content,
                          .mask = Mask::causal};
  return normalised_layer({follow_edges}, filter(epsilon));
}

Transformer Model::with(std::vector<Layer> layers) const {
  const auto definition_1 = [w = omegas](const Real& i, const Real&) { return sinusoid(i, w); };
  return {.layout = layout,
          .word_embedding = content,
          .layers = std::move(layers),
          .output = content,
          .positions = {{position, definition_1}}};
}

RealVector Model::superposition(const Word& coordinates) const {
  RealVector h(layout.width());
  for (const Coordinate c : coordinates) h.at(c) += 1;
  return 1 / sqrt(dot(h, h)) * h;
}

Word prompt_of(const Digraph& g) {
  Word tokens{g.vertices + start};
  for (const auto& [from, to] : g.edges) tokens.insert(tokens.end(), {from, to, g.vertices + edge});
  tokens.insert(tokens.end(), {g.vertices + question, g.targets.at(0), g.targets.at(1),
                               g.vertices + reasoning, g.source});
  return tokens;
}

}  // namespace lemmacheck::zhu
