#pragma once

#include <utility>

#include "lib/transformer/rounding.hpp"
#include "lib/transformer/tensor_operations.hpp"

// Definition A.1, for every architecture and arithmetic. It is the same code on concrete and on
// symbolic values, so a proof runs the very pass that a test runs.

namespace lemmacheck::detail {

/// The pass on a sequence, with every vector at every position. A short cut derives from it, and
/// leaves out the steps whose results it has or does not need. Layers and indices count from 0.
class ReferencePass {
 public:
  /// `usual_mask` is that of a head that names none. The other arguments must outlive the pass.
  ReferencePass(const Transformer& model, TensorOperations& a, Mask usual_mask,
                std::vector<Trace>& traces)
      : model_(model), a_(a), usual_mask_(usual_mask), traces_(traces) {}
  virtual ~ReferencePass() = default;

  /// Appends a trace for the vector of each word. The earlier traces must be complete.
  void forward(std::vector<RealVector> words);

 protected:
  virtual void embed(std::size_t i, RealVector word);
  virtual void start_layer(std::size_t l, std::size_t i);
  virtual void complete_layer(std::size_t l, std::size_t i);
  virtual RealVector attend(const View& view);
  virtual void decode(std::size_t i);

  const Transformer& model() const { return model_; }
  TensorOperations& operations() const { return a_; }
  std::vector<Trace>& traces() const { return traces_; }

 private:
  const Transformer& model_;
  TensorOperations& a_;
  Mask usual_mask_;
  std::vector<Trace>& traces_;
};

// What the pass does at one position.

/// WE(token). The token may be symbolic.
RealVector word_vector(const Transformer& model, Real token);
std::vector<RealVector> word_vectors(const Transformer& model, const RealVector& tokens);
/// h^(0) = WE + PE(position), in a sequence of n positions.
RealVector embedded(TensorOperations& a, const Transformer& model, RealVector word,
                    const Real& position, const Real& n);

/// The query, the key and the value of each head at a position, from the layer's input there.
std::vector<HeadTrace> project(TensorOperations& a, const Layer& layer, const RealVector& input,
                               const Real& position);

/// The first and the last position that position i sees among n. All count from 1, and if it sees
/// none, the last is one before the first. A window of 0 is none.
std::pair<Real, Real> seen_from(Mask mask, std::size_t window, const Real& i, const Real& n);
/// The view of a head at index i. `usual` is its mask if it names none.
View view_at(const Transformer& model, const NumberSystem& numbers, Mask usual,
             const std::vector<Trace>& traces, HeadIndex index, std::size_t i);

/// (1) or (2). Nothing if they are known to be 0/0.
std::optional<RealVector> weights_of(const Rounding& a, Rule rule, const RealVector& scores);

/// The rest of a layer, once each head in `trace` has attended.
void finish_layer(TensorOperations& a, const Layer& layer, const RealVector& input,
                  LayerTrace& trace);

/// activation(W1·x + b).
RealVector activations(TensorOperations& a, const FeedForward& network, const RealVector& x);
/// FF(x), as a vector of that size.
RealVector feed_forward(TensorOperations& a, const FeedForward& network, const RealVector& x,
                        std::size_t size);

/// OUT·x.
RealVector logits_of(TensorOperations& a, const Transformer& model, const RealVector& hidden);

/// W·x + b, in a vector of that size. An empty b is none.
RealVector affine(TensorOperations& a, std::size_t size, const Matrix& w, const RealVector& x,
                  const RealVector& bias = {});
RealVector normalised(TensorOperations& a, const Norm& norm, const RealVector& x);
RealVector normalised(TensorOperations& a, const std::optional<Norm>& norm, RealVector x);

/// The definition of each operation in F_s, the rationals and the reals, in which every
/// scalar step rounds its exact result.
class Stepwise : public TensorOperations {
 public:
  using TensorOperations::TensorOperations;

  RealVector round(RealVector x) override { return a_.round(std::move(x)); }
  RealVector add(RealVector x, const RealVector& y) override { return a_.add(std::move(x), y); }
  RealVector affine(std::size_t size, std::span<const Product> products,
                    const RealVector& bias) override;
  RealVector normalised(const Norm& norm, std::vector<RealVector> parts) override;
  RealVector activated(Activation activation, RealVector x) override;
  RealVector rotated(RealVector x, const RealVector& angles) override;
  RealVector scores(const View& view) override;
  std::optional<RealVector> weights(Rule rule, const RealVector& scores) override;
  std::optional<RealVector> attended(const View& view) override;

 private:
  Rounding a_{numbers()};
};

}  // namespace lemmacheck::detail
