#pragma once

#include <lemmacheck.hpp>

// What Merrill and Sabharwal's two models share. Each sublayer reads the stream only through norms.

namespace lemmacheck::merrill {

/// What a network adds to each block.
using Updates = std::vector<std::pair<Block, Form>>;

/// Multi-pre-norm, Definition 5, with the RMS norm. Each projection is divided by its length, and 0
/// stays 0.
class PreNorm {
 public:
  /// Adds a projection of the stream, and returns the block in which the sublayer reads its norm.
  Block of(const Form& projection) {
    norm_.projections.push_back(projection);
    return normalised_.add("", projection.size());
  }
  const Norm& norm() const { return norm_; }

 private:
  Norm norm_{.kind = Norm::euclidean, .keeps_zero = true};
  Layout normalised_;
};

/// Heads and then a network, each of which reads the stream through its own norms.
inline Layer layer_of(const PreNorm& for_heads, std::vector<Head> heads, const PreNorm& for_network,
                      FeedForward network) {
  return {.heads = std::move(heads),
          .feed_forward = std::move(network),
          .before_attention = for_heads.norm(),
          .before_feed_forward = for_network.norm()};
}

/// (x, y, −x, −y), whose norm is φ(x, y) of Definition 3.
inline Form hash_of(const Form& x, const Form& y) { return stacked({x, y, -x, -y}); }

/// φ_x, from the closed form in the proof of Lemma 1.
inline RealVector phi(const Real& x) {
  const Real length = sqrt(2 * x * x + 2);
  return {x / length, 1 / length, -x / length, -1 / length};
}

/// x where `off` is 0, and 0 where it is at least 1. No coordinate of x may be outside [−1, 1].
inline Form unless(const Form& off, const Form& x) { return relu(x - off) - relu(-x - off); }

/// Σ|x_k|. Of a normalised difference, it is 0 if the two sides are equal, and otherwise at
/// least 1. So a network can test two hashes for equality, however close they come.
inline Form size_of(const Form& x) { return sum(abs(x)); }

/// Saturated attention under the strict mask.
inline Head saturated(Head head) {
  head.rule = Rule::average_hard;
  head.mask = Mask::strictly_causal;
  return head;
}

/// f(i, k) of Definition 6.
inline Real difference(const Real& i, int k) {
  return k == 0 ? 1 / i : difference(i - 1, k - 1) - difference(i, k - 1);
}

/// f(i) of Definition 7.
inline Real tie_breaker(const Real& i) {
  return i <= 4 ? Real(1, 1000) - i / 10'000'000'000 : difference(i, 3) / 100;
}

}  // namespace lemmacheck::merrill
