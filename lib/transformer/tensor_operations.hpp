#pragma once

#include <optional>
#include <span>

#include "lib/transformer/trace.hpp"
#include "lib/transformer/transformer.hpp"

namespace lemmacheck::detail {

/// W·x, as a term of a sum.
struct Product {
  const Matrix& w;
  const RealVector& x;
};

/// One head of a model. Both count from 0.
using HeadIndex = std::pair<std::size_t, std::size_t>;

/// What a head has before it at one position.
struct View {
  const Head& head;
  HeadIndex index;
  Rule rule;
  Mask mask;
  const std::vector<Trace>& traces;  ///< of all positions
  std::size_t own;                   ///< the index of this one
  Block seen;

  const HeadTrace& at(std::size_t j) const {
    return traces[j].layers[index.first].heads[index.second];
  }
  const RealVector& query() const { return at(own).query; }
  Real scale() const { return head.scale ? head.scale(traces.size()).at(0) : 1; }
  /// Of index j, for a head that has a score bias.
  Real bias(std::size_t j) const { return head.score_bias(own + 1, j + 1).at(0); }
};

/// What a pass is made of. An arithmetic says how each of these is computed and rounded.
///
/// Vectors are elements of the arithmetic already, and weights are rounded as they are used. What
/// is worked out from a weight may be kept, so the model must not change while this exists.
class TensorOperations {
 public:
  explicit TensorOperations(NumberSystem numbers) : numbers_(std::move(numbers)) {}
  virtual ~TensorOperations() = default;
  const NumberSystem& numbers() const { return numbers_; }

  virtual RealVector round(RealVector x) = 0;
  /// An empty y is none.
  virtual RealVector add(RealVector x, const RealVector& y) = 0;
  /// W_1·x_1 + … + W_H·x_H + b as one product, in a vector of that size. An empty b is none.
  virtual RealVector affine(std::size_t size, std::span<const Product> products,
                            const RealVector& bias) = 0;
  /// The parts, each normalised alone, in one vector with the norm's gain and bias.
  virtual RealVector normalised(const Norm& norm, std::vector<RealVector> parts) = 0;
  virtual RealVector activated(Activation activation, RealVector x) = 0;
  /// Coordinates 2k and 2k + 1 turn by angles[k].
  virtual RealVector rotated(RealVector x, const RealVector& angles) = 0;

  /// ⟨q, k_j⟩·scale/temperature + bias for each position j that is seen.
  virtual RealVector scores(const View& view) = 0;
  /// (1) or (2). Nothing if they are known to be 0/0.
  virtual std::optional<RealVector> weights(Rule rule, const RealVector& scores) = 0;
  /// The sum of the values that are seen, with the weights of their scores.
  virtual std::optional<RealVector> attended(const View& view) = 0;
  /// Call this when a position's key or value changes, since those may be kept too.
  virtual void forget_positions() {}

 private:
  NumberSystem numbers_;
};

}  // namespace lemmacheck::detail
