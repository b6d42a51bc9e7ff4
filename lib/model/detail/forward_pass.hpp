#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "lib/model/detail/attention.hpp"
#include "lib/model/detail/loaded_weights.hpp"
#include "lib/model/trace.hpp"
#include "lib/model/transformer.hpp"

namespace lemmacheck::detail {

/// The causal forward pass (3), one position at a time. The model must outlive it.
template <OrderedArithmetic A>
class ForwardPass {
 public:
  using Value = typename A::Value;

  ForwardPass(const Transformer& model, const A& a)
      : model_(&model),
        a_(a),
        palette_(encode_all(model.positional.palette(), a)),
        output_(model.output, a),
        x_(model.width()),
        logits_(model.symbols()) {
    for (std::size_t l = 0; l < model.layers.size(); ++l) {
      attention_.emplace_back(model, l, a);
      feed_forward_.emplace_back(model.layers[l].feed_forward, a);
    }
  }

  /// Runs the next position on `token`, and returns the symbol decoded there.
  Symbol step(Symbol token, Position position, Trace* trace) {
    embed(token, position);  // x: [width]
    if (trace != nullptr) trace->embedding = decode_all(x_, a_);

    for (std::size_t l = 0; l < attention_.size(); ++l) {
      LayerTrace* layer = trace != nullptr ? &trace->layers.emplace_back() : nullptr;
      attention_[l].remember(a_, x_);  // causal: a position sees itself and those before it
      attention_[l].apply(a_, position, x_, layer);
      if (layer != nullptr) layer->after_attention = decode_all(x_, a_);
      feed_forward_[l].apply(a_, x_);
      if (layer != nullptr) layer->after_feed_forward = decode_all(x_, a_);
    }

    output_.multiply(a_, x_, logits_);  // logits: [symbols]
    if (trace != nullptr) trace->logits = decode_all(logits_, a_);
    return static_cast<Symbol>(std::ranges::max_element(logits_) - logits_.begin());  // first best
  }

 private:
  // x ← WE(token) + PE(position).
  void embed(Symbol token, Position position) {
    std::ranges::fill(x_, Value{});
    for (const Term& term : model_->word_embedding.row(token)) {
      x_[term.index] = a_.encode(term.weight);
    }
    const PositionalTable& table = model_->positional;
    for (std::size_t i = 0; i < table.columns().size; ++i) {
      Value& value = x_[table.columns().begin + i];
      value = a_.add(value, palette_[table.palette_index(position, i)]);
    }
  }

  const Transformer* model_;
  A a_;
  std::vector<Value> palette_;
  std::vector<LoadedAttention<A>> attention_;
  std::vector<LoadedFeedForward<A>> feed_forward_;
  LoadedMatrix<A> output_;
  std::vector<Value> x_;
  std::vector<Value> logits_;
};

}  // namespace lemmacheck::detail
