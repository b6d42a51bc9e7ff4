#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "lib/model/detail/attention.hpp"
#include "lib/model/detail/loaded_weights.hpp"
#include "lib/model/detail/raw_table.hpp"
#include "lib/model/trace.hpp"
#include "lib/model/transformer.hpp"

namespace lemmacheck::detail {

/// The forward pass, written once for every arithmetic, engine and decoder.
/// The model must outlive it. A trace may be null.
template <OrderedArithmetic A, Engine engine>
class ForwardPass {
 public:
  using Value = typename A::Value;
  using State = std::vector<Value>;  // [width]

  ForwardPass(const Transformer& model, const A& a)
      : current(model.width()),
        model_(&model),
        a_(a),
        palette_(encode_all(RawTable::palette(model.positional), a)),
        output_(model.output, a),
        position_row_(model.positional.columns().size),
        logits_(model.symbols()) {
    for (std::size_t l = 0; l < model.layers.size(); ++l) {
      attention_.emplace_back(model, l, a);
      feed_forward_.emplace_back(model.layers[l].feed_forward, a);
    }
    for (Symbol token = 0; token < model.symbols(); ++token) {
      words_.emplace_back();
      for (const Term& term : model.word_embedding.row(token))
        words_.back().push_back({term.index, a.encode(term.weight)});
    }
  }

  /// x ← WE(token) + PE(position).
  void embed(Symbol token, Position position, State& x) const {
    x.assign(model_->width(), Value{});
    RawTable::look_up(model_->positional, position, palette_.data(),
                      x.data() + model_->positional.columns().begin);
    for (const auto& [index, weight] : words_[token]) x[index] = a_.add(weight, x[index]);
  }

  /// x ← x + PE(position).
  void add_position(Position position, State& x) {
    RawTable::look_up(model_->positional, position, palette_.data(), position_row_.data());
    Coordinate c = model_->positional.columns().begin;
    for (std::size_t i = 0; i < position_row_.size(); ++i, ++c)
      x[c] = a_.add(x[c], position_row_[i]);
  }

  /// All layers (5), on the positions from `first` on. Each of these attends to all of them, and to
  /// every position that has been run since `forget`. So one at a time is causal attention (3), and
  /// all at once is full attention (7).
  void run(Position first, std::span<State> states, Trace* traces) {
    for (std::size_t i = 0; traces != nullptr && i < states.size(); ++i)
      traces[i].embedding = decoded(states[i]);
    for (std::size_t l = 0; l < attention_.size(); ++l) {
      for (const State& x : states) attention_[l].remember(a_, x);
      for (std::size_t i = 0; i < states.size(); ++i) {
        State& x = states[i];
        LayerTrace* trace = traces != nullptr ? &traces[i].layers.emplace_back() : nullptr;
        attention_[l].apply(a_, first + i, x, trace);  // x ← x + O·(a_1, …, a_H)
        if (trace != nullptr) trace->after_attention = decoded(x);
        feed_forward_[l].apply(a_, x);  // x ← x + W2·ReLU(W1·x + b)
        if (trace != nullptr) trace->after_feed_forward = decoded(x);
      }
    }
  }

  /// Empties the key-value caches.
  void forget() {
    for (auto& attention : attention_) attention.clear();
  }

  /// argmax(OUT·x), the lowest on a tie.
  Symbol decode(const State& x, Trace* trace) {
    output_.multiply(a_, x, logits_);  // [symbols]
    const auto best = static_cast<Symbol>(std::ranges::max_element(logits_) - logits_.begin());
    if (trace != nullptr) trace->logits = logits();
    if (trace != nullptr) trace->decoded = best;
    return best;
  }

  /// OUT·x of the latest `decode`.
  Vector logits() const { return decoded(logits_); }
  Vector decoded(const State& x) const { return decode_all(x, a_); }

  State current;  ///< for a decoder that holds one state at a time

 private:
  const Transformer* model_;
  A a_;
  std::vector<std::vector<Weighted<Value>>> words_;
  std::vector<Value> palette_;
  std::vector<LoadedAttention<A, engine>> attention_;
  std::vector<LoadedFeedForward<A>> feed_forward_;
  LoadedMatrix<A> output_;
  std::vector<Value> position_row_;
  std::vector<Value> logits_;
};

}  // namespace lemmacheck::detail
